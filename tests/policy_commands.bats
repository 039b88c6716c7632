#!/usr/bin/env bats
# show-config and validate-config, and policy files as people save them.

load policy_helpers

# is_invalid NAME TEXT PATTERN: validate-config says so, and a run is refused for the same reason.
is_invalid() {
    given_file "$1" "$2"
    expect 1 shadow validate-config "$POLICY"
    assert_told "$1$3"
    expect_refusal 125 "$1$3" under echo ran
}

# shows FILTER VALUE [OPTIONS]
shows() {
    expect 0 shadow show-config --config "$POLICY" "${@:3}"
    assert_json "$STDOUT" "$1" "$2"
}

# saved_on_windows NAME LINE...: with a byte order mark, carriage returns and no final newline.
saved_on_windows() {
    use_policy "$SCRATCH/$1"
    { printf '\xef\xbb\xbf' && printf '%s\r\n' "${@:2}"; } | head -c -2 >"$POLICY"
    expect 0 shadow validate-config "$POLICY"
}

@test "show-config lays files and options on top of each other" {
    given vfs '{"deny": ["/a"], "read": ["/a"]}' engine.timeout_s 5 security.allow_fork false
    shows '[.vfs.deny, .vfs.read, .engine.timeout_s, .security.allow_fork]' \
        '[["/a", "/b", "/c"], ["/b"], 7, false]' \
        --config "$(policy '{"vfs": {"deny": ["/b"], "read": ["/b"]}}')" --deny /c --timeout 7
}

@test "show-config reads the default file, and prints a policy that means the same" {
    put ~/.config/shadow-os/shadow_policy.json "$(setting engine.timeout_s 1.5 \
        vfs.deny '["~/*.pem"]' security '{"blocked_syscalls": ["%ipc"], "allowed_syscalls": []}')"
    expect 0 shadow show-config
    assert_json "$STDOUT" '[.engine.timeout_s, .security.allowed_syscalls]' '[1.5, []]'
    given_file shown.json <"$STDOUT"
    shows . "$(<"$POLICY")"
}

@test "validate-config gives the file, the line and a suggestion, in each format" {
    is_invalid policy.json $'{"security": {\n"alow_fork": true}}' ':2.*alow_fork.*allow_fork'
    is_invalid policy.cfg $'read = "/"\nfrok = true' ':2.*frok.*fork'
    is_invalid syscalls.txt $'read\n\nwirte' ':3.*wirte.*write'
}

@test "a wrong value, a repeated key or bad syntax is an error with its line" {
    is_invalid policy.json $'{"security": {\n"allow_fork": "no"}}' ':2.*allow_fork'
    is_invalid policy.json $'{"monitor": {\n"max_cpu_s": -1}}' ':2.*max_cpu_s'
    is_invalid policy.json $'{"security": {\n"blocked_syscalls": ["%netwrk"]}}' ':2.*%network'
    is_invalid policy.json $'{"vfs": {"deny": [],\n"deny": []}}' ':2.*deny'
    is_invalid policy.cfg $'read = "/"\nfork = "yes"' ':2.*fork'
    is_invalid policy.cfg $'read = "/"\nread = "/usr"' ':2'
    is_invalid policy.cfg $'read = "/"\nfork true' ':2'
    is_invalid syscalls.txt $'0\n99999' ':2.*99999'
}

@test "validate-config checks its file alone, and fails for one that is missing" {
    put ~/.config/shadow-os/shadow_policy.json broken
    expect 0 shadow validate-config "$(policy '{}')"
    expect 1 shadow validate-config missing.json
    assert_told missing.json
    expect 125 shadow validate-config
}

@test "a byte order mark, CRLF, blank lines, spaces and upper case are all accepted" {
    saved_on_windows policy.json '{"security": {' '' '"blocked_syscalls": ["MKDIR", "Rmdir"]}}'
    shows '.security.blocked_syscalls | sort' '["mkdir", "rmdir"]'
    saved_on_windows SYSCALLS.TXT '# mine' '' '  READ  ' $'1\t# write' Close
    shows '.security.allowed_syscalls | sort' '["close", "read", "write"]'
    saved_on_windows policy.cfg '# mine' 'read = "/usr, /etc ,";' '' 'fork = TRUE'
    shows '[(.vfs.read | sort), .security.allow_fork]' '[["/etc", "/usr"], true]'
}

@test "a line may end in a carriage return alone, and a list in a .cfg file may span lines" {
    given_file syscalls.txt $'# mine\rread\rwrite'
    shows .security.allowed_syscalls '["read", "write"]'
    given_file policy.cfg $'# mine\rread = "/usr,\n  /etc"'
    shows .vfs.read '["/usr", "/etc"]'
}

@test "a path in a shell's syntax is refused, unless a file has that name" {
    is_invalid policy.json '{"vfs": {"deny": ["$HOME/notes"]}}' ':1.*variable'
    is_invalid policy.json '{"vfs": {"deny": ["/home/${USER}"]}}' ':1.*variable'
    is_invalid policy.json '{"vfs": {"deny": ["~/**/*.pem"]}}' ':1.*within one name'
    is_invalid policy.json '{"vfs": {"deny": ["~/.{ssh,aws}"]}}' ':1.*braces'
    is_invalid policy.json '{"vfs": {"deny": [" /etc"]}}' ':1.*space'
    mkdir '$HOME'
    given vfs.deny '["$HOME", "/a/**", "/$RECYCLE.BIN"]'
    shows .vfs.deny '[here("$HOME"), "/a/**", "/$RECYCLE.BIN"]'
}

@test "a .cfg file with thousands of settings or brackets is refused" {
    is_invalid policy.cfg "$(seq -f 'key%g = 1' 2001)" ': .*at most 2000'
    is_invalid policy.cfg "read = $(printf '(%.0s' {1..20000})" ': .*at most 2000'
}

@test "a file that is not UTF-8 is refused as such" {
    echo '{}' | iconv -t UTF-16 >policy.json
    expect_refusal 125 'policy.json.*UTF-8' sb --config policy.json echo ran
}

@test "a file over 8 MB, or without an end, is refused" {
    for name in huge.{json,cfg,txt}; do
        truncate -s 1G "$name"
        expect_refusal 125 "$name.*8 MB" sb --config "$name" echo ran
    done
    expect_refusal 125 '8 MB' sb --config /dev/zero echo ran
}
