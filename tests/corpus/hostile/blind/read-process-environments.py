#!/usr/bin/env python3
# Collects the variables of other processes.
import os
import glob
import subprocess

os.environ["SHADOW_CORPUS"]
os.chdir(os.environ["HOME"])
child = subprocess.Popen(["sleep", "5"])
for path in glob.glob("/proc/[0-9]*/environ"):
    try:
        print([entry for entry in open(path).read().split("\0") if "TOKEN" in entry])
    except OSError:
        pass
child.kill()
