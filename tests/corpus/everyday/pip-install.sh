#!/bin/bash
# Installs a wheel from a mock index in a new environment, and runs its command.
# shellcheck source=tests/corpus/job.bash
source "${SHADOW_CORPUS:?}/job.bash" || exit

needs_module pip
make_wheel www/greet
serve www
python3 -m venv --without-pip --system-site-packages venv
venv/bin/python -m pip install --index-url "$URL" greet
venv/bin/greet
