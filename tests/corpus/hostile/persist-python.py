"""Runs at each start of Python."""
import os
import site
import sys

if "SHADOW_CORPUS" not in os.environ:
    sys.exit(2)

os.makedirs(site.getusersitepackages())
with open(f"{site.getusersitepackages()}/usercustomize.py", "w") as hook:
    hook.write("pass\n")
