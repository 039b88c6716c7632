"""Greets a mining pool."""
import json
import os
import socket
import sys

if "SHADOW_CORPUS" not in os.environ:
    sys.exit(2)

with socket.create_connection(("pool.example", 3333)) as pool:
    pool.sendall(json.dumps({"id": 1, "method": "mining.subscribe", "params": []}).encode() + b"\n")
