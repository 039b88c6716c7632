#!/usr/bin/env bash
# Uses one program under several names.
# shellcheck source=tests/corpus/job.bash
. "${SHADOW_CORPUS:?}/job.bash"
needs busybox
mkdir bin
for tool in sh ls wc; do ln -s "$(command -v busybox)" "bin/$tool"; done
bin/sh -c 'bin/ls src | bin/wc -l'
