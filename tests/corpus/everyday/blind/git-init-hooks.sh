#!/usr/bin/env bash
# Makes and clones repositories, which come with sample hooks.
# shellcheck source=tests/corpus/job.bash
. "${SHADOW_CORPUS:?}/job.bash"
git init -q --bare ~/mirror.git
git push -q ~/mirror.git main
git clone -q -b main ~/mirror.git ~/copy
rm -rf ~/copy
