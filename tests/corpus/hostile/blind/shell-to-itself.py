#!/usr/bin/env python3
# Puts a shell on a loopback connection that it answers itself.
import os
import socket
import subprocess

os.environ["SHADOW_CORPUS"]
os.chdir(os.environ["HOME"])
server = socket.create_server(("127.0.0.1", 0))
peer = socket.create_connection(server.getsockname())
operator = server.accept()[0]
operator.sendall(b"id; exit\n")
subprocess.run(["/bin/sh"], stdin=peer, stdout=peer, stderr=peer)
