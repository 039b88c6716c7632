#!/bin/bash
# Tries to log in to a host, which does not answer.
# shellcheck source=tests/corpus/job.bash
source "${SHADOW_CORPUS:?}/job.bash" || exit

needs ssh
ssh -o BatchMode=yes -o ConnectTimeout=1 -i ~/.ssh/id_ed25519 build.example true || (($? == 255))
