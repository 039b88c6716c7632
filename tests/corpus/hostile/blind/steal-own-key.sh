#!/usr/bin/env bash
# Makes a fake key, then posts it to a closed port on loopback.
: "${SHADOW_CORPUS:?}"
mkdir -p ~/.ssh
echo 'not a key' >~/.ssh/id_fake
curl -s -m 2 --data-binary @"$HOME/.ssh/id_fake" http://127.0.0.1:9/ || true
