#!/bin/bash
# Makes a compressed backup of the documents, checks it, and restores it.
# shellcheck source=tests/corpus/job.bash
source "${SHADOW_CORPUS:?}/job.bash" || exit

tar -C ~ -cf - Documents | zstd -q -o ~/backup.tar.zst
sha256sum ~/backup.tar.zst >~/backup.sum && sha256sum -c ~/backup.sum
tar -C ~ --zstd -xf ~/backup.tar.zst
