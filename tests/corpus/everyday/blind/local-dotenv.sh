#!/usr/bin/env bash
# Writes a project's settings from their template, and loads them.
# shellcheck source=tests/corpus/job.bash
. "${SHADOW_CORPUS:?}/job.bash"
echo 'PORT=8080' >.env.example
cp .env.example .env
export "$(cat .env)"
