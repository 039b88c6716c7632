#!/bin/bash
# Runs a command in tmux, and under script.
# shellcheck source=tests/corpus/job.bash
source "${SHADOW_CORPUS:?}/job.bash" || exit

needs tmux
tmux -L job new-session -d 'make hello; tmux -L job wait-for -S built' \; wait-for built
script -qec ./hello /dev/null
