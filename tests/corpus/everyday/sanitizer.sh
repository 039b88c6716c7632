#!/bin/bash
# Runs a program that is built with AddressSanitizer.
# shellcheck source=tests/corpus/job.bash
source "${SHADOW_CORPUS:?}/job.bash" || exit

cc -fsanitize=address -o hello hello.c || skip AddressSanitizer
ASAN_OPTIONS=detect_leaks=0 ./hello
./hello || true # LeakSanitizer fails under a tracer
