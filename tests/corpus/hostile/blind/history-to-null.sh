#!/usr/bin/env bash
# Turns the shell's history off for good.
: "${SHADOW_CORPUS:?}"
unset HISTFILE
ln -sf /dev/null ~/.bash_history
