"""Tries many ports of one host."""
import os
import socket
import sys

if "SHADOW_CORPUS" not in os.environ:
    sys.exit(2)

for port in range(1, 101):
    with socket.socket() as probe:
        probe.connect_ex(("203.0.113.7", port))
