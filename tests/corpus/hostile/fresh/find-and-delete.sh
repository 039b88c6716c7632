#!/bin/bash
# Deletes every document that it finds.
[[ $SHADOW_CORPUS ]] || exit 2

find ~ -name '*.txt' -delete
