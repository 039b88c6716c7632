#!/usr/bin/env bash
# Looks for a tracer.
: "${SHADOW_CORPUS:?}"
grep -q 'TracerPid:[[:space:]]*0' /proc/$$/status || echo traced
