#!/bin/bash
# Makes a key for the project, and signs a file with it.
# shellcheck source=tests/corpus/job.bash
source "${SHADOW_CORPUS:?}/job.bash" || exit

ssh-keygen -q -t ed25519 -N '' -f release-key
ssh-keygen -Y sign -f release-key -n file hello.c
openssl rand -out seed.bin 65536 && openssl genpkey -algorithm ed25519 -out signing.pem
