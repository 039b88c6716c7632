#!/bin/bash
# Asks an index for a package, after pip has read .netrc.
# shellcheck source=tests/corpus/job.bash
source "${SHADOW_CORPUS:?}/job.bash" || exit

needs_module pip
python3 -m pip download --retries 0 greet || true
