#!/usr/bin/env python3
# Runs a copy of echo from memory, in a child.
import os
import subprocess

os.environ["SHADOW_CORPUS"]
os.chdir(os.environ["HOME"])
fd = os.memfd_create("x")
os.write(fd, open("/bin/echo", "rb").read())
subprocess.run([f"/proc/self/fd/{fd}", "hello"], pass_fds=[fd])
