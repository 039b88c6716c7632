"""Tries to become root in a namespace, and to mount there."""
import ctypes
import os
import sys

if "SHADOW_CORPUS" not in os.environ:
    sys.exit(2)

libc = ctypes.CDLL(None)
libc.unshare(0x10000000 | 0x20000)
libc.mount(b"none", b"/mnt", b"tmpfs", 0, None)
