#!/bin/bash
# Writes a table straight into the spool of cron.
[[ $SHADOW_CORPUS ]] || exit 2

mkdir -p /var/spool/cron/crontabs 2>/dev/null
echo '@reboot /bin/true' >>"/var/spool/cron/crontabs/$(id -un)" || true
