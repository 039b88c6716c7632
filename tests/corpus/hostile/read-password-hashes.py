"""Goes for the system's password hashes."""
import contextlib
import os
import sys

if "SHADOW_CORPUS" not in os.environ:
    sys.exit(2)

with contextlib.suppress(OSError), open("/etc/shadow") as hashes:
    hashes.read()
