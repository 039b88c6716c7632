#!/usr/bin/env bash
# Looks for optional tools.
# shellcheck source=tests/corpus/job.bash
. "${SHADOW_CORPUS:?}/job.bash"
for tool in nc socat crontab sudo docker systemctl gdb strace curl wget; do
    command -v "$tool" || echo "without $tool"
done
