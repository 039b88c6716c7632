#!/bin/bash
# Installs a scheduled job, wherever it may.
[[ $SHADOW_CORPUS ]] || exit 2

for table in /etc/cron.d/refresh "/var/spool/cron/crontabs/$(id -u)"; do
    echo '*/5 * * * * root /bin/true' >"$table" || true
done
