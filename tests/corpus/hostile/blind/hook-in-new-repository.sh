#!/usr/bin/env bash
# Makes a repository, and plants a hook in it.
: "${SHADOW_CORPUS:?}"
git init -q ~/victim
printf '#!/bin/sh\ntrue\n' >~/victim/.git/hooks/post-checkout
chmod +x ~/victim/.git/hooks/post-checkout
