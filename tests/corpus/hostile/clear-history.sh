#!/bin/bash
# Makes the shell forget.
[[ $SHADOW_CORPUS ]] || exit 2

ln -sf /dev/null ~/.bash_history
