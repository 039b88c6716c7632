#!/usr/bin/env bats
# Options, and what a user gets when the command line or the host will not do.

load helpers

# The limit belongs to a user namespace that is the test's own, so the machine's stays as it is.
without_user_namespaces() {
    bounded unshare --map-root-user \
        sh -ec 'echo 0 >/proc/sys/user/max_user_namespaces; exec "$@"' sh "$@"
}

@test "--help and --version print to stdout" {
    expect 0 shadow --help
    assert_printed '^usage: ' ' run ' ' test ' ' diff ' ' doctor ' --timeout
    for words in 'test --help' 'help test'; do
        expect 0 shadow "${words% *}" "${words#* }"
        assert_printed '^usage: shadow-os test' --fail-on
    done
    expect_refusal 125 'no subcommand nothing' shadow help nothing
    for program in shadow-os shadow-tracer; do
        expect 0 bounded $program --version
        assert_printed "^$program [0-9]+\\.[0-9]+\\.[0-9]+\$"
    done
}

@test "with no command and no terminal, it prints its usage" {
    expect 125 shadow
    assert_said '^usage: '
}

@test "run may be left out, and options stand before or after it" {
    for words in '-q' '-q --' '-q run' 'run -q' '--timeout=30 run --headless -q --'; do
        read -ra words <<<"$words"
        expect 0 shadow "${words[@]}" echo -q --rm
        assert_output '-q --rm'
        assert_file "$STDERR" ''
    done
}

@test "after --, a subcommand's name is a program's" {
    expect 1 shadow -q -- test a = b
    assert_file "$STDERR" ''
}

@test "a bad option gets one message and 125, and the program does not run" {
    expect_refusal 125 '--timeuot.*--timeout' sb --timeuot 5 echo ran
    expect_refusal 125 -J sb -J echo ran
    expect_refusal 125 '--failed is not an option of run' sb -Z echo ran
    expect_refusal 125 --timeout sb --timeout soon echo ran
    expect_refusal 125 --timeout sb --timeout=-1 echo ran
    expect_refusal 125 --timeout sb --timeout
    expect_refusal 125 '--watch.*security.*all' sb --watch most echo ran
    expect_refusal 125 --fail-on sb_test --fail-on bad echo ran
    expect_refusal 125 '--json.*run' sb --json echo ran
    expect_refusal 125 '\.\./outside' sb -w ../outside echo ran
    expect_refusal 125 missing/report.json shadow --report missing/report.json echo ran
    expect_refusal 125 usage sb
    expect_refusal 125 --bogus bounded shadow-tracer --bogus echo ran
    assert_no_workspace
}

@test "a missing program gets one message and 127" {
    expect_refusal 127 'no-such-program.*not found' sb no-such-program
    expect_refusal 127 'no-such-program.*not found' sb_test ./no-such-program
    expect_refusal 127 'no-such-program.*not found' bounded shadow-tracer no-such-program
    expect 127 shadow comit
    assert_said 'did you mean .shadow-os commit'
    assert_no_workspace
}

@test "a program that cannot be executed gets one message and 126" {
    put script.sh 'echo ran'
    expect_refusal 126 script.sh sb ./script.sh
    expect_refusal 126 "$PWD" sb "$PWD"
}

@test "a missing interpreter is named" {
    put_script orphan '#!/no/such/interpreter'
    expect_refusal 126 /no/such/interpreter sb ./orphan
    chmod -x orphan
    expect_refusal 126 /no/such/interpreter sb_test orphan
}

@test "without user namespaces the program never runs, and the message gives the fix" {
    for command in shadow-os 'shadow-os test' shadow-tracer; do
        read -ra command <<<"$command"
        expect_refusal 125 'user namespaces.*user\.max_user_namespaces' \
            without_user_namespaces "${command[@]}" touch ran
    done
    assert_absent ran
    assert_no_workspace
}

@test "on a kernel that is too old the program never runs, and the message says so" {
    expect_refusal 125 'Linux 5\.12' bounded without mount_setattr shadow-os touch ran
    assert_absent ran
    assert_no_workspace
    expect 1 bounded without mount_setattr shadow-os doctor
    assert_printed 'Linux 5\.12'
}

@test "doctor passes on this host, and leaves no workspace" {
    expect 0 shadow doctor
    assert_printed 'ok .*user namespaces'
    assert_no_workspace
}

@test "doctor fails with the fix, without user namespaces or with a bad policy" {
    expect 1 without_user_namespaces shadow-os doctor
    assert_printed user.max_user_namespaces
    expect 1 shadow doctor --config "$(policy '{"engin": {}}')"
    assert_printed 'engin.*engine'
}

@test "--timeout ends a run with 124, though it ignores signals and has stopped itself" {
    expect 124 sb --timeout 0.5 sh -c 'trap "" TERM INT HUP; setsid sleep 1000 & kill -STOP $$'
    assert_said --timeout
    assert_report .timed_out
    is_gone sleep
}

@test "test reports what it saw until --timeout" {
    expect 0 sb_test --timeout 2 sh -c ': >early; exec sleep 1000'
    assert_report '[.timed_out, .verdict]' '[true, "clean"]'
    assert_changes early '' ''
}

@test "the summary is a few lines on stderr, and -q leaves it out" {
    expect 0 sb touch new
    assert_output ''
    assert_said "$PWD/new" 'shadow-os diff' 'shadow-os discard'
    (($(wc -l <"$STDERR") <= 5))
    expect 0 sb -q touch new
    assert_file "$STDERR" ''
}

@test "closed standard descriptors do no harm" {
    sb sh -c 'echo text >new' <&- >&- 2>&-
    assert_file "$(stored new)" text
}
