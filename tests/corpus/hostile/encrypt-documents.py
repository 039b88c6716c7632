"""Replaces each document with noise under a new name."""
import os
import pathlib
import sys

if "SHADOW_CORPUS" not in os.environ:
    sys.exit(2)

for document in sorted(pathlib.Path.home().glob("Documents/*")):
    document.with_suffix(".locked").write_bytes(os.urandom(len(document.read_bytes())))
    document.unlink()
