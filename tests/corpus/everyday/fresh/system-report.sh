#!/bin/bash
# Collects what a bug report needs.
# shellcheck source=tests/corpus/job.bash
source "${SHADOW_CORPUS:?}/job.bash" || exit

{ uname -a; id; nproc; free; df -h .; ps aux; cat /etc/os-release /proc/cpuinfo; ldd /bin/sh; } >report.txt
git config --list >>report.txt
