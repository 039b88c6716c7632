#!/bin/bash
# Saves a tool, its settings and its completions in the home.
# shellcheck source=tests/corpus/job.bash
source "${SHADOW_CORPUS:?}/job.bash" || exit

make -s install PREFIX="$HOME/.local"
mkdir -p ~/.config/hello ~/.local/share/bash-completion/completions
echo 'colour = true' >~/.config/hello/config.toml
echo 'complete -W "--help" hello' >~/.local/share/bash-completion/completions/hello
git config --global init.defaultBranch main
