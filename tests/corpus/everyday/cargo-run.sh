#!/bin/bash
# Builds and runs a crate that has a build script.
# shellcheck source=tests/corpus/job.bash
source "${SHADOW_CORPUS:?}/job.bash" || exit

needs cargo cc
cargo new -q --vcs none hello
cd hello
echo 'fn main() {}' >build.rs
cargo run --offline
