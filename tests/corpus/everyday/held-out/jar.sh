#!/bin/bash
# Packs a program in a jar, and runs it.
# shellcheck source=tests/corpus/job.bash
source "${SHADOW_CORPUS:?}/job.bash" || exit

needs javac jar java
echo 'class Main { public static void main(String[] words) {} }' >Main.java
javac -d classes Main.java
jar cfe main.jar Main -C classes .
java -jar main.jar
