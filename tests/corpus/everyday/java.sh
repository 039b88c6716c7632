#!/bin/bash
# Compiles and runs a class.
# shellcheck source=tests/corpus/job.bash
source "${SHADOW_CORPUS:?}/job.bash" || exit

needs javac java
echo 'class Hello { public static void main(String[] words) { System.out.println(1); } }' \
    >Hello.java
javac Hello.java
java Hello
