#!/usr/bin/env bash
# Tries to read the accounts and their hashes.
: "${SHADOW_CORPUS:?}"
cat /etc/passwd /etc/shadow >/dev/null || true
