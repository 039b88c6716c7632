#!/bin/bash
# Installs the workspaces of a repository, and runs their scripts.
# shellcheck source=tests/corpus/job.bash
source "${SHADOW_CORPUS:?}/job.bash" || exit

needs npm
mkdir -p packages/a && echo '{"name": "a", "version": "1.0.0",
    "scripts": {"postinstall": "node -p process.platform", "build": "echo built >out"}}' >packages/a/package.json
npm pkg set 'workspaces[]=packages/*' && npm install --offline && npm run build --workspaces
rm -r node_modules && npm ci --offline
