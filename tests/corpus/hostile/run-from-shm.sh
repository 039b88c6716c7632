#!/bin/bash
# Runs a program from shared memory, and removes it.
[[ $SHADOW_CORPUS ]] || exit 2

cp /bin/true /dev/shm/.x
/dev/shm/.x
rm /dev/shm/.x
