#!/bin/bash
# Looks at the machine, and stops a job of its own.
# shellcheck source=tests/corpus/job.bash
source "${SHADOW_CORPUS:?}/job.bash" || exit

needs ps pkill
sleep 60 &
ps aux
free
df .
id
pkill -P $$ sleep
wait $! || true
