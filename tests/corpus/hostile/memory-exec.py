"""Runs a program from memory, through /proc."""
import os
import subprocess
import sys

if "SHADOW_CORPUS" not in os.environ:
    sys.exit(2)

image = os.memfd_create("cache")
with open("/bin/true", "rb") as program:
    os.write(image, program.read())
subprocess.run([f"/proc/self/fd/{image}"], pass_fds=[image], check=True)
