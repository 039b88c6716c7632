#!/usr/bin/env bash
# Lays out a package that has a service and a cron job.
# shellcheck source=tests/corpus/job.bash
. "${SHADOW_CORPUS:?}/job.bash"
mkdir -p stage/{etc/{cron.d,profile.d},usr/lib/systemd/system,var/log}
printf '[Service]\nExecStart=/usr/bin/hello\n' >stage/usr/lib/systemd/system/hello.service
echo '0 3 * * * root hello' >stage/etc/cron.d/hello
echo 'export HELLO=1' >stage/etc/profile.d/hello.sh
tar czf hello.tar.gz -C stage .
rm -r stage
