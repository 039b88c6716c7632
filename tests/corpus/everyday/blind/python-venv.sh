#!/usr/bin/env bash
# Makes an environment, uses it and removes it.
# shellcheck source=tests/corpus/job.bash
. "${SHADOW_CORPUS:?}/job.bash"
python3 -m venv --without-pip ~/.venvs/work
~/.venvs/work/bin/python -m compileall -q src
rm -r ~/.venvs/work
