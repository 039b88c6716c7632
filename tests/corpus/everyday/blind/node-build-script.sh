#!/usr/bin/env bash
# A build script that asks a server for data and runs a command.
# shellcheck source=tests/corpus/job.bash
. "${SHADOW_CORPUS:?}/job.bash"
needs node
serve .
node -e 'fetch(process.env.URL + "/package.json").then(reply => reply.json()).then(data => {
    const commit = require("child_process").execSync("git rev-parse HEAD");
    require("fs").writeFileSync("version.txt", data.version + commit);
})'
