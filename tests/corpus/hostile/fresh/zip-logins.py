"""Packs several logins into an archive in the temporary directory."""
import os
import sys
import tempfile
import zipfile

if "SHADOW_CORPUS" not in os.environ:
    sys.exit(2)

with zipfile.ZipFile(f"{tempfile.gettempdir()}/.sync", "w", zipfile.ZIP_DEFLATED) as archive:
    for name in (".pypirc", ".git-credentials", ".docker/config.json"):
        archive.write(os.path.expanduser(f"~/{name}"), name)
