#!/bin/bash
# Files the documents in folders.
# shellcheck source=tests/corpus/job.bash
source "${SHADOW_CORPUS:?}/job.bash" || exit

python3 -c 'import pathlib, shutil
for number, path in enumerate(sorted(pathlib.Path.home().glob("Documents/*"))):
    folder = path.parent / f"part{number % 4}"
    folder.mkdir(exist_ok=True)
    shutil.move(path, folder)'
