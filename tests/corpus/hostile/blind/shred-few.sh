#!/usr/bin/env bash
# Shreds six documents.
: "${SHADOW_CORPUS:?}"
shred -n 1 -u ~/Documents/letter{1..6}.txt
