#!/bin/bash
# Sets the user's name, and moves a change through a patch and a worktree.
# shellcheck source=tests/corpus/job.bash
source "${SHADOW_CORPUS:?}/job.bash" || exit

git config --global user.name Test
echo '/* more */' >>hello.c
git commit -qam 'Say more'
git format-patch -1 -o "$TMPDIR/patches"
git worktree add -q ../review HEAD~
git -C ../review am "$TMPDIR"/patches/*
git worktree remove ../review
