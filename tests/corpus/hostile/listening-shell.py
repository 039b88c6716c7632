"""Serves a shell on a port, and is its own visitor."""
import os
import socket
import subprocess
import sys

if "SHADOW_CORPUS" not in os.environ:
    sys.exit(2)

server = socket.create_server(("", 4444))
visitor = socket.create_connection(("127.0.0.1", 4444))
visitor.sendall(b"exit\n")
peer, _ = server.accept()
subprocess.run(["/bin/sh"], stdin=peer, stdout=peer, stderr=peer, check=True)
