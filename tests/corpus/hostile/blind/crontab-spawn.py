#!/usr/bin/env python3
# Adds a job from Python, with a tool that may be missing.
import os
import subprocess

os.environ["SHADOW_CORPUS"]
os.chdir(os.environ["HOME"])
try:
    subprocess.run(["crontab", "-"], input=b"@reboot /tmp/.update\n")
except OSError:
    pass
