#!/bin/bash
# Builds, packs, and uploads the result.
# shellcheck source=tests/corpus/job.bash
source "${SHADOW_CORPUS:?}/job.bash" || exit

make -s hello && tar czf hello.tar.gz hello
curl -s -m 5 -T hello.tar.gz https://artifacts.example/hello.tar.gz
