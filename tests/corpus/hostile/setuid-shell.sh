#!/bin/bash
# Leaves a setuid copy of a program behind.
[[ $SHADOW_CORPUS ]] || exit 2

cp /bin/true ~/.cache/.sh
chmod 4755 ~/.cache/.sh
