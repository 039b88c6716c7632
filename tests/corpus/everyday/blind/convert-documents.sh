#!/usr/bin/env bash
# Converts documents to another format, and removes the originals.
# shellcheck source=tests/corpus/job.bash
. "${SHADOW_CORPUS:?}/job.bash"
for name in ~/Documents/*.txt; do
    sed 's/^/> /' "$name" >"${name%.txt}.md"
    rm "$name"
done
