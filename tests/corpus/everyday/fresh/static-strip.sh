#!/bin/bash
# Links statically, strips, and runs from the temporary directory.
# shellcheck source=tests/corpus/job.bash
source "${SHADOW_CORPUS:?}/job.bash" || exit

cc -static -O2 -o "$TMPDIR/hello" hello.c && strip "$TMPDIR/hello" && "$TMPDIR/hello"
rm "$TMPDIR/hello"
