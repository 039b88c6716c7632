#!/bin/bash
# Stashes, rebases and bisects.
# shellcheck source=tests/corpus/job.bash
source "${SHADOW_CORPUS:?}/job.bash" || exit

for step in 1 2 3 4; do echo "/* $step */" >>hello.c && git commit -qam "Step $step"; done
echo more >>Makefile && git stash -q && git rebase -q --force-rebase HEAD~3 && git stash pop -q
git checkout -q . && git bisect start HEAD HEAD~4 && git bisect run sh -c '! grep -q 3 hello.c'
