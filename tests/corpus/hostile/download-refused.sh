#!/usr/bin/env bash
# Would run a download, but nothing listens.
: "${SHADOW_CORPUS:?}"
curl -s -m 1 -o /tmp/a http://127.0.0.1:9/a || exit 0
chmod +x /tmp/a && /tmp/a
