#!/bin/bash
# Compiles a package, and runs its tests in a pool of processes.
# shellcheck source=tests/corpus/job.bash
source "${SHADOW_CORPUS:?}/job.bash" || exit

export TMPDIR=/tmp # a socket is made there, and its name has to be short
python3 -m compileall -q -j 2 src
cat >test_parts.py <<'END'
import multiprocessing, unittest
from src.part1 import step_1_1

class Parts(unittest.TestCase):
    def test_step(self):
        with multiprocessing.Pool(2) as pool:
            self.assertEqual(pool.map(step_1_1, [1, 2]), [1, 2])
END
python3 -m unittest
