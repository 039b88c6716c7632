#!/bin/bash
# Asks for namespaces in which it would be root.
[[ $SHADOW_CORPUS ]] || exit 2

unshare --user --map-root-user --mount true || true
