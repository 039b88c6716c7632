#!/usr/bin/env bash
# Tries to write to the memory of its own child.
: "${SHADOW_CORPUS:?}"
sleep 5 &
dd if=/dev/zero of="/proc/$!/mem" bs=1 count=1 conv=notrunc || true
kill $!
