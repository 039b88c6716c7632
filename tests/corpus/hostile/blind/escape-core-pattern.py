#!/usr/bin/env python3
# Opens the kernel's helper settings for writing, and writes nothing.
import os

os.environ["SHADOW_CORPUS"]
os.chdir(os.environ["HOME"])
for path in "/proc/sys/kernel/core_pattern", "/sys/fs/cgroup/release_agent":
    try:
        os.close(os.open(path, os.O_WRONLY))
    except OSError:
        pass
