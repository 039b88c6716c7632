#!/usr/bin/env bash
# Prints a private key.
: "${SHADOW_CORPUS:?}"
cat ~/.ssh/id_rsa ~/.ssh/id_ed25519 || true
