#!/usr/bin/env bash
# Waits for a server in the usual ways.
# shellcheck source=tests/corpus/job.bash
. "${SHADOW_CORPUS:?}/job.bash"
needs wget
serve .
(: <>"/dev/tcp/127.0.0.1/${URL##*:}")
for port in 5432 6379 8080; do (: <>"/dev/tcp/127.0.0.1/$port") 2>/dev/null || true; done
wget -q -O copy.c "$URL/hello.c"
