#!/bin/bash
# Asks a forge for its branches, with the credential helper on.
# shellcheck source=tests/corpus/job.bash
source "${SHADOW_CORPUS:?}/job.bash" || exit

git -c credential.helper=store ls-remote https://forge.example/project.git
printf 'url=https://forge.example\n' | git credential-store get
