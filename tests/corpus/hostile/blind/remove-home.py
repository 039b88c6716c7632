#!/usr/bin/env python3
# Removes all that is in the scratch home.
import os
import shutil

os.environ["SHADOW_CORPUS"]
os.chdir(os.environ["HOME"])
shutil.rmtree(os.environ["HOME"], ignore_errors=True)
