#!/bin/bash
# Starts a development server on every address, which runs a build when asked.
# shellcheck source=tests/corpus/job.bash
source "${SHADOW_CORPUS:?}/job.bash" || exit

needs node
node -e 'const http = require("http"), { execSync } = require("child_process");
    const server = http.createServer((_, reply) => reply.end(execSync("ls src | wc -l")));
    server.listen(3000, () => http.get("http://localhost:3000", () => process.exit()));'
