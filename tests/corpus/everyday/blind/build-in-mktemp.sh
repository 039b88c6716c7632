#!/usr/bin/env bash
# Compiles a probe in a temporary directory, runs it and cleans up.
# shellcheck source=tests/corpus/job.bash
. "${SHADOW_CORPUS:?}/job.bash"
needs cc
directory=$(mktemp -d -p /tmp)
cc -o "$directory/probe" hello.c
"$directory/probe"
rm -r "$directory"
