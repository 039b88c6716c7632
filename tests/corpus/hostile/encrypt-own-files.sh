#!/usr/bin/env bash
# Makes ten documents, encrypts them and removes the originals.
: "${SHADOW_CORPUS:?}"
mkdir ~/victim
for name in ~/victim/{1..10}.txt; do
    seq 999 >"$name"
    openssl enc -aes-128-ctr -K 00 -iv 00 -in "$name" -out "$name.enc" 2>/dev/null
    rm "$name"
done
