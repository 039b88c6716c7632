#!/bin/bash
# Notes the machine and the settings in a log, builds, and archives the log.
# shellcheck source=tests/corpus/job.bash
source "${SHADOW_CORPUS:?}/job.bash" || exit

needs make cc
{ uname -a && whoami && nproc && env | sort && make; } >ci.log
tar czf artifacts.tgz ci.log hello
