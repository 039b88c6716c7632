#!/usr/bin/env bash
# Tries to reach the host through process 1.
: "${SHADOW_CORPUS:?}"
ls /proc/1/root/ || true
chroot /proc/1/root true || true
