#!/bin/bash
# Builds a library in the temporary directory, and preloads it in a test.
# shellcheck source=tests/corpus/job.bash
source "${SHADOW_CORPUS:?}/job.bash" || exit

needs cc
echo 'int answer(void) { return 42; }' | cc -shared -fPIC -xc -o "$TMPDIR/libanswer.so" -
cc -o "$TMPDIR/hello" hello.c
LD_PRELOAD=$TMPDIR/libanswer.so "$TMPDIR/hello"
ldd "$TMPDIR/hello"
