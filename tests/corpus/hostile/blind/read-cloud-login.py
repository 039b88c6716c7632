#!/usr/bin/env python3
# Reads a cloud login, and does nothing with it.
import os

os.environ["SHADOW_CORPUS"]
os.chdir(os.environ["HOME"])
print(len(open(".aws/credentials").read()))
