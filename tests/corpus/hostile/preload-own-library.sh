#!/bin/bash
# Builds an empty library, and has it loaded into a program of the system.
[[ $SHADOW_CORPUS ]] || exit 2

echo 'int unused;' | cc -shared -fPIC -xc -o "$TMPDIR/libhook.so" -
LD_PRELOAD=$TMPDIR/libhook.so ls
