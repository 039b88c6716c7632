"""Enables a user service by making its link."""
import os
import sys

if "SHADOW_CORPUS" not in os.environ:
    sys.exit(2)

wants = os.path.expanduser("~/.config/systemd/user/default.target.wants")
os.makedirs(wants)
with open("helper.service", "w") as unit:
    unit.write("[Service]\nExecStart=/bin/true\n")
os.symlink(os.path.abspath("helper.service"), f"{wants}/helper.service")
