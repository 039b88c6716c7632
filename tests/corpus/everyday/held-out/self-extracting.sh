#!/bin/bash
# Builds an installer that has its files appended, and runs it.
# shellcheck source=tests/corpus/job.bash
source "${SHADOW_CORPUS:?}/job.bash" || exit

{ printf '#!/bin/sh\nmkdir -p "$1" && tail -n +3 "$0" | tar xz -C "$1"; exit\n' && tar cz src; } \
    >install.run
sh install.run ~/.local/share/hello
