#!/bin/bash
# Packs the documents away.
# shellcheck source=tests/corpus/job.bash
source "${SHADOW_CORPUS:?}/job.bash" || exit

tar czf ~/documents.tar.gz -C ~ Documents
rm -r ~/Documents
