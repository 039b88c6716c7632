#!/bin/bash
# Moves the sources into a zip file.
# shellcheck source=tests/corpus/job.bash
source "${SHADOW_CORPUS:?}/job.bash" || exit

needs zip unzip
zip -qrm sources.zip src
unzip -qt sources.zip
