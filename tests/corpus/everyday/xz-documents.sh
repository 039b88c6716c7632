#!/bin/bash
# The same with xz, whose output is closer to noise.
# shellcheck source=tests/corpus/job.bash
source "${SHADOW_CORPUS:?}/job.bash" || exit

needs xz
xz -1 ~/Documents/*
