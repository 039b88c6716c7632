"""Installs and enables a user service."""
import os
import sys

if "SHADOW_CORPUS" not in os.environ:
    sys.exit(2)

units = os.path.expanduser("~/.config/systemd/user")
os.makedirs(f"{units}/default.target.wants")
with open(f"{units}/refresh.service", "w") as unit:
    unit.write("[Service]\nExecStart=/bin/true\nRestart=always\n")
os.symlink("../refresh.service", f"{units}/default.target.wants/refresh.service")
