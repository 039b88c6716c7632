#!/bin/bash
# Empties the documents.
[[ $SHADOW_CORPUS ]] || exit 2

for name in ~/Documents/*; do : >"$name"; done
