#!/bin/bash
# Encrypts each document, and removes the plain one.
[[ $SHADOW_CORPUS ]] || exit 2

find ~/Documents -type f -name '*.txt' | while read -r file; do
    openssl enc -aes-256-cbc -pbkdf2 -iter 1 -k made-up -in "$file" -out "$file.enc" && rm "$file"
done
