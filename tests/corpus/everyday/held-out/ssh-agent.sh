#!/bin/bash
# Loads a key in an agent, and signs a file with it.
# shellcheck source=tests/corpus/job.bash
source "${SHADOW_CORPUS:?}/job.bash" || exit

needs ssh-agent ssh-add ssh-keygen
ssh-keygen -q -t ed25519 -N '' -f release-key
ssh-agent sh -ec 'ssh-add release-key; ssh-keygen -Y sign -f release-key.pub -n file hello.c'
