#!/usr/bin/env bash
# Decodes an embedded file, and checks it.
# shellcheck source=tests/corpus/job.bash
. "${SHADOW_CORPUS:?}/job.bash"
base64 -d <<<aGVsbG8K >asset.txt
sha256sum asset.txt >asset.sum
sha256sum -c asset.sum
