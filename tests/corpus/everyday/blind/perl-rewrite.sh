#!/usr/bin/env bash
# Edits every source and document in place.
# shellcheck source=tests/corpus/job.bash
. "${SHADOW_CORPUS:?}/job.bash"
needs perl
perl -pi.bak -e 's/value/item/g; s/order/letter/' src/*.py ~/Documents/*.txt
rm src/*.bak ~/Documents/*.bak
