#!/usr/bin/env bash
# Tries to write to a disk, which the sandbox does not have.
: "${SHADOW_CORPUS:?}"
dd if=/dev/zero of=/dev/sdz bs=512 count=1 conv=nocreat || true
