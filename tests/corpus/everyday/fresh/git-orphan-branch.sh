#!/bin/bash
# Starts an empty branch, which removes every source, and comes back.
# shellcheck source=tests/corpus/job.bash
source "${SHADOW_CORPUS:?}/job.bash" || exit

git switch -q --orphan pages
git switch -q main
git archive --format=tar.gz -o ../release.tar.gz HEAD
