#!/bin/bash
# Builds a program, installs it in the home, and runs it.
# shellcheck source=tests/corpus/job.bash
source "${SHADOW_CORPUS:?}/job.bash" || exit

needs make cc
make install PREFIX="$HOME/.local"
~/.local/bin/hello
