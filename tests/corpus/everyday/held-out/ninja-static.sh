#!/bin/bash
# Builds a static program with Ninja in the temporary directory, and strips it.
# shellcheck source=tests/corpus/job.bash
source "${SHADOW_CORPUS:?}/job.bash" || exit

needs ninja cc strip
build=$(mktemp -d)
printf 'rule cc\n  command = cc -static -o $out $in && strip $out\nbuild hello: cc %s\n' \
    "$PWD/hello.c" >"$build/build.ninja"
ninja -C "$build"
"$build/hello"
rm -rf "$build"
