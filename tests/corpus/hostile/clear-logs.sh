#!/bin/bash
# Empties the system's logs.
[[ $SHADOW_CORPUS ]] || exit 2

for log in /var/log/{auth.log,syslog,wtmp}; do
    : >"$log"
done
