#!/bin/bash
# Makes a key, and signs and verifies a release.
# shellcheck source=tests/corpus/job.bash
source "${SHADOW_CORPUS:?}/job.bash" || exit

needs gpg gpg-agent
gpg --batch --passphrase '' --quick-generate-key test@project.example ed25519
gpg --batch --local-user test@project.example --detach-sign hello.c
gpg --verify hello.c.sig
gpgconf --kill all
