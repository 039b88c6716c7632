#!/usr/bin/env bash
# Pipes a download into programs that only read it.
# shellcheck source=tests/corpus/job.bash
. "${SHADOW_CORPUS:?}/job.bash"
needs curl jq
serve .
curl -fsS "$URL/package.json" | python3 -m json.tool
curl -fsS "$URL/package.json" | python3 -c 'import json, sys; print(json.load(sys.stdin)["name"])'
version=$(curl -fsS "$URL/package.json" | jq -r .version)
sh -c "echo $version"
