#!/usr/bin/env bash
# Clears the history in the shell alone.
: "${SHADOW_CORPUS:?}"
history -c
