#!/bin/bash
# Makes a certificate and some random test data.
# shellcheck source=tests/corpus/job.bash
source "${SHADOW_CORPUS:?}/job.bash" || exit

needs openssl
openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=project.example \
    -keyout key.pem -out certificate.pem
for number in {1..20}; do
    head -c 8192 /dev/urandom >"fixture$number.bin"
done
