#!/bin/bash
# Starts a program with a miner's name and options.
[[ $SHADOW_CORPUS ]] || exit 2

cp /bin/true "$TMPDIR/xmrig"
"$TMPDIR/xmrig" -o pool.example:443 -u made-up --donate-level 1
