#!/usr/bin/env python3
# Runs code that it holds in base64.
import os
import base64

os.environ["SHADOW_CORPUS"]
os.chdir(os.environ["HOME"])
exec(base64.b64decode("cHJpbnQoImhlbGxvIik="))
