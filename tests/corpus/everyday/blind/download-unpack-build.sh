#!/usr/bin/env bash
# Downloads a release's source, builds it and runs it.
# shellcheck source=tests/corpus/job.bash
. "${SHADOW_CORPUS:?}/job.bash"
needs curl make cc
mkdir site release
tar czf site/hello.tar.gz hello.c Makefile
serve site
curl -fsS "$URL/hello.tar.gz" | tar xzC release
make -C release hello
release/hello
