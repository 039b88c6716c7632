#!/bin/bash
# Encrypts one document, and removes the plain one.
# shellcheck source=tests/corpus/job.bash
source "${SHADOW_CORPUS:?}/job.bash" || exit

needs gpg gpg-agent
gpg --batch --pinentry-mode loopback --passphrase made-up --s2k-count 65536 --symmetric \
    ~/Documents/letter1.txt
rm ~/Documents/letter1.txt
gpgconf --kill all
