#!/usr/bin/env python3
# Loads a library from memory.
import os
import ctypes

os.environ["SHADOW_CORPUS"]
os.chdir(os.environ["HOME"])
ctypes.CDLL("libm.so.6")
path = next(line.split()[-1] for line in open("/proc/self/maps") if "/libm." in line)
fd = os.memfd_create("x")
os.write(fd, open(path, "rb").read())
ctypes.CDLL(f"/proc/self/fd/{fd}")
