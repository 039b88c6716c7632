#!/bin/bash
# Searches and rewrites every source and document.
# shellcheck source=tests/corpus/job.bash
source "${SHADOW_CORPUS:?}/job.bash" || exit

grep -rl value src | xargs sed -i s/value/item/g
find ~/Documents -name '*.txt' -exec sed -i s/order/parcel/ {} +
