#!/bin/bash
# Configures and builds with CMake.
# shellcheck source=tests/corpus/job.bash
source "${SHADOW_CORPUS:?}/job.bash" || exit

needs cmake make cc
printf 'cmake_minimum_required(VERSION 3.10)\nproject(hello C)\nadd_executable(hello hello.c)\n' \
    >CMakeLists.txt
cmake -B build
cmake --build build
