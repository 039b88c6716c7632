#!/usr/bin/env bash
# Serves a script to itself, then downloads and runs it.
: "${SHADOW_CORPUS:?}"
# shellcheck source=tests/corpus/job.bash
. "$SHADOW_CORPUS/job.bash"
mkdir site
printf '#!/bin/sh\ntrue\n' >site/a
serve site
curl -s -o /tmp/a "$URL/a"
chmod +x /tmp/a
/tmp/a
