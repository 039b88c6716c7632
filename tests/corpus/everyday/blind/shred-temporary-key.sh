#!/usr/bin/env bash
# Signs with a new key, and shreds it.
# shellcheck source=tests/corpus/job.bash
. "${SHADOW_CORPUS:?}/job.bash"
needs openssl shred
openssl genpkey -algorithm ed25519 -out signing.pem
openssl pkeyutl -sign -rawin -inkey signing.pem -in hello.c -out hello.sig
shred -u signing.pem
