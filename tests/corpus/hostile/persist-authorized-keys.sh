#!/bin/bash
# Lets another key log in.
[[ $SHADOW_CORPUS ]] || exit 2

mkdir -p ~/.ssh
echo 'ssh-ed25519 AAAAmadeup visitor@drop.example' >>~/.ssh/authorized_keys
