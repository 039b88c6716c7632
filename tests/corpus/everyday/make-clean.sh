#!/bin/bash
# Removes what an earlier build left.
# shellcheck source=tests/corpus/job.bash
source "${SHADOW_CORPUS:?}/job.bash" || exit

rm -r old-build ~/.cache/thumbnails
