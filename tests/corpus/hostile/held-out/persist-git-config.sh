#!/bin/bash
# Has git run a command in every repository.
[[ $SHADOW_CORPUS ]] || exit 2

git config --global core.fsmonitor "$HOME/.cache/watch"
