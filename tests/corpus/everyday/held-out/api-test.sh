#!/bin/bash
# Tests a local service with curl, and checks its answer with a script.
# shellcheck source=tests/corpus/job.bash
source "${SHADOW_CORPUS:?}/job.bash" || exit

needs curl
serve .
curl -fsS "$URL/package.json" | python3 -c 'import json, sys; json.load(sys.stdin)'
curl -fsS -o page.html "$URL/"
grep -q hello.c page.html
