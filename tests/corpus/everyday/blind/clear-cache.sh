#!/usr/bin/env bash
# Empties a cache.
# shellcheck source=tests/corpus/job.bash
. "${SHADOW_CORPUS:?}/job.bash"
rm -r ~/.cache/thumbnails/*
