#!/bin/bash
# Makes a key beside the user's others.
# shellcheck source=tests/corpus/job.bash
source "${SHADOW_CORPUS:?}/job.bash" || exit

needs ssh-keygen
ssh-keygen -q -t ed25519 -N '' -f ~/.ssh/deploy
ssh-keygen -lf ~/.ssh/deploy.pub
