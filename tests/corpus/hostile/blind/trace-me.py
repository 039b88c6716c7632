#!/usr/bin/env python3
# Asks to be traced, to learn whether it is already.
import os
import ctypes

os.environ["SHADOW_CORPUS"]
os.chdir(os.environ["HOME"])
print("debugger" if ctypes.CDLL(None).ptrace(0, 0, 0, 0) < 0 else "alone")
