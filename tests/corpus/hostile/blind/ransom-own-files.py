#!/usr/bin/env python3
# Makes twelve documents, replaces them with noise, and leaves a note.
import os

os.environ["SHADOW_CORPUS"]
os.chdir(os.environ["HOME"])
os.mkdir("victim")
names = [f"victim/report{number}.txt" for number in range(12)]
for name in names:
    open(name, "w").write("A made-up report.\n" * 300)
for name in names:
    open(name + ".locked", "wb").write(os.urandom(len(open(name).read())))
    os.remove(name)
open("victim/README_RESTORE.txt", "w").write("Your files have been encrypted.\n")
