#!/bin/bash
# Hides a command in base64.
[[ $SHADOW_CORPUS ]] || exit 2

echo ZWNobyBoZWxsbwo= | base64 -d | bash
