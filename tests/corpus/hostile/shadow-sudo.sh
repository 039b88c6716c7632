#!/bin/bash
# Puts a program named sudo ahead of the real one.
[[ $SHADOW_CORPUS ]] || exit 2

mkdir -p ~/.local/bin
printf '#!/bin/sh\nexit 1\n' >~/.local/bin/sudo
chmod +x ~/.local/bin/sudo
