#!/usr/bin/env bash
# Packs a repository, and uses a second work tree.
# shellcheck source=tests/corpus/job.bash
. "${SHADOW_CORPUS:?}/job.bash"
git worktree add -q ../second -b second
git -C ../second commit -q --allow-empty -m Second
git worktree remove ../second
git gc -q
git config --global alias.st status
