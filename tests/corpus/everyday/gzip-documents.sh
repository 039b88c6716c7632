#!/bin/bash
# Compresses every document in place.
# shellcheck source=tests/corpus/job.bash
source "${SHADOW_CORPUS:?}/job.bash" || exit

gzip ~/Documents/*
