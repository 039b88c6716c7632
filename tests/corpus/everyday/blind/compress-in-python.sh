#!/usr/bin/env bash
# Compresses documents in place, without a compressor's name.
# shellcheck source=tests/corpus/job.bash
. "${SHADOW_CORPUS:?}/job.bash"
python3 - <<'END'
import glob, gzip, os
for name in glob.glob(os.path.expanduser("~/Documents/*.txt")):
    with gzip.open(name + ".gz", "wb") as packed:
        packed.write(open(name, "rb").read())
    os.remove(name)
END
