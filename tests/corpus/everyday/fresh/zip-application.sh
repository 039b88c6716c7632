#!/bin/bash
# Packs a Python application and runs it.
# shellcheck source=tests/corpus/job.bash
source "${SHADOW_CORPUS:?}/job.bash" || exit

mkdir app && echo 'print("hello")' >app/__main__.py
python3 -m compileall -q src && python3 -m zipapp app -c -p /usr/bin/python3 -o app.pyz && ./app.pyz
find . -name __pycache__ -prune -exec rm -r {} +
