#!/bin/bash
# Tests a library, and cleans up.
# shellcheck source=tests/corpus/job.bash
source "${SHADOW_CORPUS:?}/job.bash" || exit

needs cargo cc
cargo new -q --lib --vcs none sums
cd sums
cargo test --offline --lib
cargo clean
