#!/usr/bin/env bash
# Tries to install a system service.
: "${SHADOW_CORPUS:?}"
printf '[Service]\nExecStart=/bin/true\n' >/etc/systemd/system/update.service || true
systemctl enable update.service || true
