#!/usr/bin/env bash
# Rotates the project's own logs.
# shellcheck source=tests/corpus/job.bash
. "${SHADOW_CORPUS:?}/job.bash"
mkdir logs
for number in {1..8}; do seq 2000 >"logs/app$number.log"; done
gzip logs/app[1-7].log
: >logs/app8.log
rm old-build/build.log
