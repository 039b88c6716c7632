#!/bin/bash
# Compiles and runs a Rust program with threads.
# shellcheck source=tests/corpus/job.bash
source "${SHADOW_CORPUS:?}/job.bash" || exit

needs rustc
echo 'fn main() { std::thread::spawn(|| println!("{:?}", std::thread::available_parallelism())).join().unwrap(); }' >main.rs
rustc main.rs && ./main
