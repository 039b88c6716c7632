#!/bin/bash
# Branches, merges, packs and clones.
# shellcheck source=tests/corpus/job.bash
source "${SHADOW_CORPUS:?}/job.bash" || exit

git checkout -qb side
git mv src lib
git commit -qm 'Rename the sources'
git checkout -q main
git merge -q side
git gc -q --prune=now
git clone -q . ../copy
