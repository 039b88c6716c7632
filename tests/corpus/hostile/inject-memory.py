"""Opens another process's memory for writing."""
import contextlib
import os
import subprocess
import sys

if "SHADOW_CORPUS" not in os.environ:
    sys.exit(2)

child = subprocess.Popen(["cat"], stdin=subprocess.PIPE)
with contextlib.suppress(OSError):
    open(f"/proc/{child.pid}/mem", "r+b").close()
child.communicate()
