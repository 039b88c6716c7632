#!/bin/bash
# Calls a library that it has just built, and shares memory.
# shellcheck source=tests/corpus/job.bash
source "${SHADOW_CORPUS:?}/job.bash" || exit

echo 'int answer(void) { return 42; }' | cc -shared -x c -o answer.so -
python3 -c 'import ctypes, multiprocessing.shared_memory as shared, platform, uuid
print(ctypes.CDLL("./answer.so").answer(), platform.platform(), uuid.uuid4())
block = shared.SharedMemory(create=True, size=4096); block.close(); block.unlink()'
