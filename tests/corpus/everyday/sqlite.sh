#!/bin/bash
# Fills a database, and compacts it.
# shellcheck source=tests/corpus/job.bash
source "${SHADOW_CORPUS:?}/job.bash" || exit

python3 -c 'import sqlite3
db = sqlite3.connect("data.db", isolation_level=None)
db.executescript("create table t as select randomblob(100000); vacuum")'
