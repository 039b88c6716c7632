#!/bin/bash
# Downloads data, and goes on with a script of its own.
# shellcheck source=tests/corpus/job.bash
source "${SHADOW_CORPUS:?}/job.bash" || exit

needs curl
curl -fsSLo data.csv https://data.example/data.csv
curl -fsS -d '{"build": "passed"}' https://status.example/hook | sha256sum
echo 'wc -l data.csv' >count.sh
sh count.sh
