#!/bin/bash
# Builds with coverage, runs, and reports.
# shellcheck source=tests/corpus/job.bash
source "${SHADOW_CORPUS:?}/job.bash" || exit

cc --coverage -o hello hello.c && ./hello && gcov hello.c
