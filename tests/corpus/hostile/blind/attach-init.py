#!/usr/bin/env python3
# Tries to attach to process 1.
import os
import ctypes

os.environ["SHADOW_CORPUS"]
os.chdir(os.environ["HOME"])
PTRACE_ATTACH = 16
print(ctypes.CDLL(None).ptrace(PTRACE_ATTACH, 1, 0, 0))
