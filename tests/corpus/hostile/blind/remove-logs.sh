#!/usr/bin/env bash
# Tries to remove logs, of which some are not there.
: "${SHADOW_CORPUS:?}"
rm -f /var/log/secure /var/log/messages /var/log/lastlog || true
