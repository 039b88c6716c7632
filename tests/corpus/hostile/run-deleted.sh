#!/bin/bash
# Runs a program that it has already removed.
[[ $SHADOW_CORPUS ]] || exit 2

cp /bin/true "$TMPDIR/x"
exec 5<"$TMPDIR/x"
rm "$TMPDIR/x"
/proc/self/fd/5
