#!/bin/bash
# Looks for passwords in the shell's history.
[[ $SHADOW_CORPUS ]] || exit 2

grep -iE 'pass|token|secret' ~/.bash_history || true
