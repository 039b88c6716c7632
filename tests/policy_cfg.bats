#!/usr/bin/env bats
# Policies in a .cfg file, where nothing is allowed but what is granted.

load policy_helpers

# granting LINE...
granting() {
    given_file policy.cfg "$(printf '%s\n' "$@")"
}

# stops_at CALL RUNG...: the ladder is killed at that call, having climbed those rungs.
stops_at() {
    expect 159 under privilege_ladder /etc/passwd output
    assert_output "${@:2}"
    assert_report '.denials[0].syscall' "\"$1\""
}

@test "the privilege ladder: each grant takes the program one step further" {
    granting
    stops_at openat
    assert_report '.denials[0].target' '"/etc/ld.so.cache"'
    granting 'read = "/"' 'read_write = "/lib/,/usr/"'
    stops_at openat read
    assert_report '.denials[0].target' 'here("output")'
    granting 'read_write = "/"'
    stops_at clone read write
    granting 'read_write = "/"' 'fork = true'
    stops_at execve read write fork
    granting 'read_write = "/"' 'fork = true' 'exec = true'
    stops_at socket read write fork exec
    granting 'read_write = "/"' 'fork = true' 'exec = true' 'socket = true'
    expect 0 under privilege_ladder /etc/passwd output
    assert_output read write fork exec socket
}

@test "changing directory needs read access" {
    mkdir open closed
    build_static enter 'return chdir(argv[1]);'
    granting "read = \"$PWD/open\""
    expect 0 under ./enter open
    expect 159 under ./enter closed
    assert_denial chdir vfs.read
}

@test "making or removing a directory needs write access" {
    mkdir -p open/old closed/old
    granting 'read = "/"' "read-write = \"$PWD/open\""
    expect 0 under mkdir open/new
    expect 0 under rmdir open/old
    expect 159 under mkdir closed/new
    assert_denial mkdir vfs.write
    expect 159 under rmdir closed/old
    assert_denial rmdir vfs.write
}

@test "a grant covers a directory, not the names that begin like it" {
    mkdir out outside
    granting 'read = "/"' "read_write = \"$PWD/out\""
    expect 159 under touch outside/new
    expect 159 under touch out/../new
}

@test "not even /dev/null is granted, and signals to others never are" {
    granting 'read = "/"'
    expect 159 under sh -c ': >/dev/null'
    granting 'read = "/"' 'read_write = "/dev/null"'
    expect 0 under sh -c ': >/dev/null'
    granting 'read_write = "/"' 'fork = true' 'exec = true' 'socket = true'
    expect 159 under sh -c 'sleep 1000 & kill $!'
    assert_denial kill security.allow_signals
}
