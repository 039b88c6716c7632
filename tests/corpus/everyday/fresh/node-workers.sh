#!/bin/bash
# Runs the test runner of Node, with a worker and a child.
# shellcheck source=tests/corpus/job.bash
source "${SHADOW_CORPUS:?}/job.bash" || exit

needs node
echo 'require("node:test")("works", () => {
    new (require("worker_threads").Worker)("1", { eval: true });
    require("child_process").execSync("uname -a"); require("os").networkInterfaces(); });' >a.test.js
node --test a.test.js
