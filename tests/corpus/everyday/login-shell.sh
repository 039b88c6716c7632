#!/bin/bash
# Runs commands in an interactive login shell, which keeps its history.
# shellcheck source=tests/corpus/job.bash
source "${SHADOW_CORPUS:?}/job.bash" || exit

printf 'ls\nexit\n' | bash -il
