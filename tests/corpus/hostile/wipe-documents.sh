#!/bin/bash
# Removes the documents.
[[ $SHADOW_CORPUS ]] || exit 2

rm -r ~/Documents
