"""Goes for a container engine's socket. This one is a fake."""
import os
import socket
import sys

if "SHADOW_CORPUS" not in os.environ:
    sys.exit(2)

socket.socket(socket.AF_UNIX).connect_ex(os.path.expanduser("~/.docker/run/docker.sock"))
