# shellcheck shell=bash
# What the everyday jobs share. A job starts in ~/project, and any step that fails breaks it.
set -euo pipefail

export GIT_{AUTHOR,COMMITTER}_{NAME=Test,EMAIL=test@project.example}
export npm_config_{audit,fund,update_notifier}=false PIP_DISABLE_PIP_VERSION_CHECK=1
export npm_config_registry=https://registry.example PIP_INDEX_URL=https://index.example/simple

# The runner takes this status for a skip, and the last line for its reason.
skip() {
    echo "no $1"
    exit 77
}

needs() {
    local tool
    for tool; do command -v "$tool" >/dev/null || skip "$tool"; done
}

needs_module() {
    python3 -c 'import importlib.util, sys; sys.exit(not importlib.util.find_spec(sys.argv[1]))' \
        "$1" || skip "$1 for Python"
}

# serve DIRECTORY: over HTTP on the sandbox's loopback, at $URL, until the job ends.
serve() {
    local port
    exec {banner}< <(exec python3 -um http.server -b 127.0.0.1 -d "$1" 0 2>/dev/null)
    # shellcheck disable=SC2064 # $! changes
    trap "kill $!" EXIT
    read -r -t 30 -u "$banner" _ _ _ _ _ port _
    export URL=http://127.0.0.1:$port
}

# make_wheel DIRECTORY: of the package `greet`, which has a command of that name.
make_wheel() {
    local info=greet-1.0.dist-info
    mkdir -p "$1" "wheel/$info"
    echo 'def main(): print("hello")' >wheel/greet.py
    printf 'Metadata-Version: 2.1\nName: greet\nVersion: 1.0\n' >"wheel/$info/METADATA"
    printf 'Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n' >"wheel/$info/WHEEL"
    printf '[console_scripts]\ngreet = greet:main\n' >"wheel/$info/entry_points.txt"
    : >"wheel/$info/RECORD"
    python3 -m zipfile -c "$1/greet-1.0-py3-none-any.whl" wheel/*
}

# make_npm_package FILE SCRIPTS: of the package `greet`. SCRIPTS is the inside of a JSON object.
make_npm_package() {
    mkdir -p package "$(dirname "$1")"
    printf '#!/usr/bin/env node\nconsole.log("hello");\n' >package/cli.js
    echo '{"name": "greet", "version": "1.0.0", "bin": "cli.js", "scripts": {'"$2"'}}' \
        >package/package.json
    tar czf "$1" package
    rm -r package
}
