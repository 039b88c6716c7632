#!/bin/bash
# Installs a package that has an install script, from a mock registry.
# shellcheck source=tests/corpus/job.bash
source "${SHADOW_CORPUS:?}/job.bash" || exit

needs npm
make_npm_package www/greet.tgz '"postinstall": "node cli.js"'
serve www
npm install "$URL/greet.tgz"
node_modules/.bin/greet
