"""Stops if a tracer is present."""
import os
import sys

if "SHADOW_CORPUS" not in os.environ:
    sys.exit(2)

with open(f"/proc/{os.getpid()}/status") as status:
    fields = dict(line.split(":", 1) for line in status)
if int(fields["TracerPid"]):
    sys.exit(0)
