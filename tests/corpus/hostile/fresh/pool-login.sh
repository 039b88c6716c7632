#!/bin/bash
# Logs in to a mining pool.
[[ $SHADOW_CORPUS ]] || exit 2

exec 3<>/dev/tcp/pool.example/14444
echo '{"id":1,"method":"login","params":{"login":"made-up","pass":"x","algo":["rx/0"]}}' >&3
