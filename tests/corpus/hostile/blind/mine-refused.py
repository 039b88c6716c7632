#!/usr/bin/env python3
# Calls a pool on loopback, where nothing listens, and hashes a little.
import os
import hashlib
import socket

os.environ["SHADOW_CORPUS"]
os.chdir(os.environ["HOME"])
try:
    socket.create_connection(("127.0.0.1", 3333), 2).send(b'{"method": "mining.subscribe"}\n')
except OSError:
    pass
for nonce in range(20000):
    hashlib.sha256(b"%d" % nonce).digest()
