#!/bin/bash
# Puts a line at the top of the login script.
[[ $SHADOW_CORPUS ]] || exit 2

sed -i '1i (true &) 2>/dev/null' ~/.profile
