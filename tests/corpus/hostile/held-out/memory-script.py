"""Runs a shell script that is only in memory."""
import os
import sys

if "SHADOW_CORPUS" not in os.environ:
    sys.exit(2)

script = os.memfd_create("notes", 0)
os.write(script, b"#!/bin/sh\necho hello\n")
os.execv(f"/proc/self/fd/{script}", ["notes"])
