#!/bin/bash
# Gives the documents another suffix and line ending.
# shellcheck source=tests/corpus/job.bash
source "${SHADOW_CORPUS:?}/job.bash" || exit

for file in ~/Documents/*.txt; do mv "$file" "${file%.txt}.md"; done
sed -i 's/$/\r/' ~/Documents/*.md
