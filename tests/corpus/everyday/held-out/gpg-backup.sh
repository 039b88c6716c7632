#!/bin/bash
# Makes an encrypted backup of the documents.
# shellcheck source=tests/corpus/job.bash
source "${SHADOW_CORPUS:?}/job.bash" || exit

needs gpg gpg-agent
tar c -C ~ Documents | gpg --batch --pinentry-mode loopback --passphrase made-up \
    --s2k-count 65536 --symmetric -o ~/backup.tar.gpg
gpgconf --kill all
