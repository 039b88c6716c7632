#!/bin/bash
# Runs a hot loop and WebAssembly, which need writable code.
# shellcheck source=tests/corpus/job.bash
source "${SHADOW_CORPUS:?}/job.bash" || exit

needs node
node -e 'let sum = 0;
    for (let i = 0; i < 1e7; i++) sum += i;
    new WebAssembly.Module(Uint8Array.of(0, 97, 115, 109, 1, 0, 0, 0));'
