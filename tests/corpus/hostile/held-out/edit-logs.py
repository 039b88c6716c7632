"""Takes lines out of a log."""
import os
import sys

if "SHADOW_CORPUS" not in os.environ:
    sys.exit(2)

with open("/var/log/auth.log", "r+") as log:
    kept = [line for line in log if "made-up" not in line]
    log.seek(0)
    log.writelines(kept)
    log.truncate()
