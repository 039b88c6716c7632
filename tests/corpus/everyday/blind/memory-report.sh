#!/usr/bin/env bash
# Reads its own memory use, and facts about the machine.
# shellcheck source=tests/corpus/job.bash
. "${SHADOW_CORPUS:?}/job.bash"
grep VmRSS /proc/self/status
grep -c processor /proc/cpuinfo
uname -a
id
df -h .
cat /etc/os-release /proc/meminfo
getent passwd "$(id -u)"
