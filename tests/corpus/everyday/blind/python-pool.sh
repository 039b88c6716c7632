#!/usr/bin/env bash
# Hashes in several processes, with shared memory.
# shellcheck source=tests/corpus/job.bash
. "${SHADOW_CORPUS:?}/job.bash"
cat >pool.py <<'END'
import hashlib, multiprocessing, os
from multiprocessing import shared_memory
def digest(number): return hashlib.sha256(bytes(number)).hexdigest()
block = shared_memory.SharedMemory(create=True, size=4096)
os.write(os.memfd_create("buffer"), b"data")
with multiprocessing.Pool(2) as pool: pool.map(digest, range(2000))
block.unlink()
END
python3 pool.py
