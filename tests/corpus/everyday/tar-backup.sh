#!/bin/bash
# Backs the documents up, and checks the archive.
# shellcheck source=tests/corpus/job.bash
source "${SHADOW_CORPUS:?}/job.bash" || exit

tar czf "$TMPDIR/backup.tgz" -C ~ Documents
mkdir restored
tar xzf "$TMPDIR/backup.tgz" -C restored
diff -r ~/Documents restored/Documents
