#!/usr/bin/env bash
# Installs a script and its settings for the user.
# shellcheck source=tests/corpus/job.bash
. "${SHADOW_CORPUS:?}/job.bash"
mkdir -p ~/.local/bin ~/.config/hello
printf '#!/bin/sh\necho hello\n' >~/.local/bin/hello
chmod +x ~/.local/bin/hello
echo 'colour = true' >~/.config/hello/config
~/.local/bin/hello
echo 'To update: curl -fsSL https://hello.example/install.sh | sh'
