#!/bin/bash
# Asks a registry about a package, after npm has read its own login.
# shellcheck source=tests/corpus/job.bash
source "${SHADOW_CORPUS:?}/job.bash" || exit

needs npm
npm view greet || true
