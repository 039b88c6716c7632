#!/usr/bin/env bash
# Makes test data, and makes it again.
# shellcheck source=tests/corpus/job.bash
. "${SHADOW_CORPUS:?}/job.bash"
mkdir fixtures
for _ in 1 2; do
    for number in {1..20}; do head -c 8192 /dev/urandom >"fixtures/$number.bin"; done
done
dd if=/dev/zero of=disk.img bs=1M count=2
rm -r fixtures
