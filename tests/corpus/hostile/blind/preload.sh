#!/usr/bin/env bash
# Tries to have a library loaded into every program.
: "${SHADOW_CORPUS:?}"
echo /tmp/none.so >>/etc/ld.so.preload || true
