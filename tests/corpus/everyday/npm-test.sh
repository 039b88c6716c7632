#!/bin/bash
# Runs a project's tests.
# shellcheck source=tests/corpus/job.bash
source "${SHADOW_CORPUS:?}/job.bash" || exit

needs npm
npm test
