#!/usr/bin/env bash
# Edits a file with a script.
# shellcheck source=tests/corpus/job.bash
. "${SHADOW_CORPUS:?}/job.bash"
needs vim
vim -es -c '%s/hello/goodbye/' -c wq hello.c
