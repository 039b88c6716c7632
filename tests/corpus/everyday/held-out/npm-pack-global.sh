#!/bin/bash
# Packs a package, and installs it for the user.
# shellcheck source=tests/corpus/job.bash
source "${SHADOW_CORPUS:?}/job.bash" || exit

needs npm
make_npm_package greet.tgz ''
npm install --global --prefix ~/.local ./greet.tgz
~/.local/bin/greet
