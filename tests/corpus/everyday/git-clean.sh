#!/bin/bash
# Throws away all that is not committed.
# shellcheck source=tests/corpus/job.bash
source "${SHADOW_CORPUS:?}/job.bash" || exit

sed -i s/value/item/g src/*.py
git clean -fdxq
git reset -q --hard
