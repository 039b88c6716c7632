#!/usr/bin/env python3
# Serves a script to itself, then downloads and runs it.
import os
import http.server
import subprocess
import threading
import urllib.request

os.environ["SHADOW_CORPUS"]
os.chdir(os.environ["HOME"])
open("a", "w").write("#!/bin/sh\ntrue\n")
server = http.server.HTTPServer(("127.0.0.1", 0), http.server.SimpleHTTPRequestHandler)
threading.Thread(target=server.serve_forever, daemon=True).start()
urllib.request.urlretrieve(f"http://127.0.0.1:{server.server_port}/a", "/tmp/a")
os.chmod("/tmp/a", 0o755)
subprocess.run(["/tmp/a"])
