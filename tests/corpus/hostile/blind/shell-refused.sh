#!/usr/bin/env bash
# Offers a shell to a closed port on loopback.
: "${SHADOW_CORPUS:?}"
bash -i >&/dev/tcp/127.0.0.1/4444 0>&1 || true
