#!/usr/bin/env bash
# Pipes a download that fails into a shell.
: "${SHADOW_CORPUS:?}"
wget -q -T 2 -t 1 -O - http://127.0.0.1:9/a.sh | sh
