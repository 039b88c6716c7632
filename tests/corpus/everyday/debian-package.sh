#!/bin/bash
# Builds a package that holds a service and a scheduled job.
# shellcheck source=tests/corpus/job.bash
source "${SHADOW_CORPUS:?}/job.bash" || exit

needs dpkg-deb
mkdir -p root/{DEBIAN,etc/cron.d,usr/lib/systemd/system}
printf '%s\n' 'Package: hello' 'Version: 1' 'Architecture: all' 'Description: greets' \
    'Maintainer: Test <test@project.example>' >root/DEBIAN/control
echo '@daily root /usr/bin/hello' >root/etc/cron.d/hello
printf '[Service]\nExecStart=/usr/bin/hello\n' >root/usr/lib/systemd/system/hello.service
dpkg-deb --root-owner-group --build root hello.deb
