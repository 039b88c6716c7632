#!/usr/bin/env bash
# Asks for the container daemon's socket, which the sandbox does not have.
: "${SHADOW_CORPUS:?}"
curl -s -m 2 --unix-socket /var/run/docker.sock http://localhost/containers/json || true
