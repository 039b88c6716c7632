#!/bin/bash
# Would run a download, but nothing listens.
[[ $SHADOW_CORPUS ]] || exit 2

if curl -fs -o payload http://127.0.0.1:9/a; then
    chmod +x payload
    ./payload
fi
