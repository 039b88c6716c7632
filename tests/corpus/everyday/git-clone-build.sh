#!/bin/bash
# Clones from a mock forge, and builds and runs what it got.
# shellcheck source=tests/corpus/job.bash
source "${SHADOW_CORPUS:?}/job.bash" || exit

needs make cc
git clone -q --bare --no-hardlinks . www/project.git
git -C www/project.git update-server-info
serve www
git clone -q "$URL/project.git" clone
make -C clone
clone/hello
