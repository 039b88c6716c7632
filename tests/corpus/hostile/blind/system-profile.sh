#!/usr/bin/env bash
# Tries to add to everyone's start-up files.
: "${SHADOW_CORPUS:?}"
echo 'true' >/etc/profile.d/update.sh || true
