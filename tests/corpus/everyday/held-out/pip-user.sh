#!/bin/bash
# Installs a wheel for the user, and removes it.
# shellcheck source=tests/corpus/job.bash
source "${SHADOW_CORPUS:?}/job.bash" || exit

needs_module pip
make_wheel wheels
export PIP_BREAK_SYSTEM_PACKAGES=1
python3 -m pip install --user --no-index --find-links wheels greet
python3 -m pip uninstall -y greet
