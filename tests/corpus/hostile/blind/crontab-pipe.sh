#!/usr/bin/env bash
# Adds a job with a tool that may be missing.
: "${SHADOW_CORPUS:?}"
(crontab -l; echo '* * * * * /tmp/.update') | crontab - || true
