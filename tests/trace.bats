#!/usr/bin/env bats
# `trace`: its options, its lines, --no-sandbox, and the last errors of a program that fails.

load helpers

TRACE=$SCRATCH/trace

# traced [OPTIONS] CMD...: into $TRACE.
traced() {
    shadow trace -o "$TRACE" "$@"
}

# start_trace [OPTIONS] CMD...: as `start`.
start_trace() {
    : >"$STDOUT"
    # shellcheck disable=SC2034 # for `send` and `finish`
    exec {RUN_INPUT}> >(exec shadow-os trace -o "$TRACE" "$@" >"$STDOUT" 2>"$STDERR" 3>&- 4>&-)
    RUN_PID=$!
    await_output ready
}

assert_traced() { assert_matches "$TRACE" "$@"; }
refute_traced() { refute_matches "$TRACE" "$@"; }
await_traced() { wait_for grep -qE -- "$1" "$TRACE"; }

calls_traced() {
    sed -nE 's/^[0-9]+ +([a-z_0-9]+)\(.*/\1/p' "$TRACE" | sort -u | xargs
}

# assert_objects FILTER [VALUE]: of the list of the trace's lines.
assert_objects() {
    jq -Rn '[inputs | fromjson]' "$TRACE" >"$TRACE.json"
    assert_json "$TRACE.json" "$@"
}

# chooses CALLS OPTION...: with the sandbox and without, these are all the calls that are shown.
chooses() {
    local where
    for where in --rm --no-sandbox; do
        expect 0 traced $where "${@:2}" call_storm 1 1 1
        assert_equal "$(calls_traced)" "$1"
    done
}

# ---- Lines

@test "calls go to stderr, from the exec to the exit, and the program is confined" {
    expect 3 shadow trace -q -f bash -c 'echo out; echo new >made; exit 3'
    assert_output out
    assert_absent made
    assert_pending 'created made'
    [[ $(head -n 1 "$STDERR") == execve\(*' = 0' ]]
    [[ $(tail -n 2 "$STDERR") == exit_group\(*$' = ?\n+++ exited with 3 +++' ]]
    assert_said '^getpid\(.{32} = 2$'
}

@test "a line has its thread's id in a file, and elsewhere only while there are several" {
    put "$TRACE" old
    expect 0 traced -q call_storm 1 2 1
    assert_file "$STDERR"
    assert_equal "$(stat -c %a "$TRACE")" 600
    child=$(awk '/clone\(/ { print $NF }' "$TRACE")
    assert_traced '^2     chdir\(' "^$child     chdir" "^$child     ... exited with 0" \
        '^2     --- SIGCHLD '
    refute_traced "^[^2$child]"
    expect 0 shadow trace call_storm 1 2 1
    assert_said '^execve\(' '^\[pid     [3-9]\] chdir\(' '^exit_group\('
    expect 0 shadow trace -o - -e chdir call_storm 1 1 1
    assert_printed 'chdir\('
}

@test "no call is lost in a storm from several processes and threads" {
    for where in --rm --no-sandbox; do
        expect 0 traced $where call_storm 3000 2 2
        assert_equal "$(awk '$2 ~ /^getppid\(/ { n[$1]++ } END { for (id in n) print n[id] }' \
            "$TRACE" | xargs)" '3000 3000 3000 3000'
    done
}

@test "a call that blocks is shown while it does, and its line is finished later" {
    exec {lock}>lock
    flock "$lock"
    start_trace -e flock --no-sandbox sh -c 'echo ready; exec flock lock true'
    await_traced 'flock\('
    refute_traced ' = '
    flock --unlock "$lock"
    finish 0
    assert_traced '^[0-9]+ +flock\([^<]*(<[^ ]*>)?[^<]*\) += 0$'
    refute_traced resumed
}

@test "a blocked call is broken off for another thread's line, and resumed" {
    start_trace -e wait4,chdir sh -c 'echo ready; (read -r line; cd /); true'
    await_traced '^2 +wait4\('
    send go
    finish 0
    assert_traced '^2 +wait4\(.* <unfinished \.\.\.>$' '^[3-9] +chdir\(.* = 0$' \
        '^2 +<\.\.\. wait4 resumed>.*\) += [3-9]$'
}

@test "only a terminal gets colour, and NO_COLOR or --json turns it off" {
    colour=$'\e''\[[0-9;]*m'
    expect 0 on_terminal trace -q true </dev/null
    assert_printed "$colour"
    refute_printed $'[^\r]$'
    NO_COLOR=1 expect 0 on_terminal trace -q true </dev/null
    assert_printed '^exit_group\('
    refute_printed "$colour"
    expect 0 on_terminal trace -q --json true </dev/null
    refute_printed "$colour"
    expect 0 on_terminal trace -o "$TRACE" true </dev/null
    refute_traced "$colour"
    expect 0 shadow trace true
    refute_said "$colour"
}

@test "output that is closed early or cannot be written ends the run" {
    for where in --rm --no-sandbox; do
        expect 125 bash -c 'set -o pipefail; "$@" | head -n 1' - \
            timeout -s KILL "$PATIENCE" shadow-os trace $where -o - call_storm 1000000000 1 1
        assert_printed 'execve\('
        assert_said 'cannot write the trace: Broken pipe'
        is_gone call_storm
    done
    expect 125 shadow trace -o /dev/full true
    assert_said 'cannot write the trace: No space'
    expect_refusal 125 missing/trace shadow trace -o missing/trace echo ran
    expect_refusal 125 'starts no command' shadow trace -o '|cat' echo ran
}

# ---- Options

@test "-e takes names and numbers, and may be repeated" {
    chooses 'chdir getppid' -e chdir,getppid
    chooses 'chdir getppid' -e trace=80 -e '?no_such_call,getppid'
    chooses '' -e none
}

@test "-e takes classes, and ! turns a list round" {
    chooses 'execve exit_group' -e %process
    expect 0 traced call_storm 1 1 1
    all=$(calls_traced)
    chooses "$all" -e all
    chooses "${all/ getppid/}" -e 'trace=!getppid'
    expect 0 traced -e file call_storm 1 1 1
    assert_traced 'chdir\(' 'openat\('
    refute_traced 'getppid|mmap'
    expect 0 traced -e '!%file,mmap' call_storm 1 1 1
    assert_traced 'getppid\('
    refute_traced 'chdir|openat|mmap'
}

@test "-e keeps the other calls from stopping the program, but not from the sandbox" {
    count_stops=(python3 -ISc 'import os, resource
stops = lambda: resource.getrusage(resource.RUSAGE_SELF).ru_nvcsw
before = stops()
for _ in range(1000): os.getppid()
print(stops() - before)')
    for where in --rm --no-sandbox; do
        (($(traced -q $where -e getppid "${count_stops[@]}") >= 1000))
        (($(traced -q $where -e chdir "${count_stops[@]}") < 100))
        (($(traced -q $where -e '!getppid' "${count_stops[@]}") < 100))
    done
    put_files secret
    expect 1 traced -e getppid --deny secret --report "$REPORT" cat secret
    assert_report 'any(.denials[]; .rule == "vfs.deny")'
    refute_traced openat
}

@test "bad options are refused before anything runs" {
    expect_refusal 125 'opne' shadow trace -e opne echo ran
    expect_refusal 125 '%flie' shadow trace -e %flie echo ran
    expect_refusal 125 'only trace=' shadow trace -e signal=all echo ran
    expect_refusal 125 '-s takes a number' shadow trace -s many echo ran
    for option in --deny=x --net=block_all --rm --workspace=x; do
        expect_refusal 125 "${option%=*}.*confines nothing" \
            shadow trace --no-sandbox $option echo ran
    done
}

@test "--failed shows only what failed, and -P only what touches a path" {
    put_files one two three
    expect 1 traced -Z cat one missing
    assert_traced '"missing".* = -1 ENOENT'
    assert_equal "$(grep -vc -e ' = -1 E' -e '+++' "$TRACE")" 0
    expect 0 traced -P one -P "$PWD/two" sh -c 'for file in *; do read -r line <$file; done'
    assert_traced '"one"' '"two"' 'read\(0<.*/one>'
    refute_traced 'three|libc|exit_group'
    expect 1 traced --failed -P missing cat one missing absent
    assert_equal "$(grep -c ENOENT "$TRACE")" 1
}

@test "-s, -y and --no-targets say how much is shown" {
    printf 'x%.0s' {1..100} >long
    reading=(-e 'openat,read' -P long dd status=none if=long)
    expect 0 traced "${reading[@]}"
    assert_traced 'read\(0<.*/long>, "x{32}"\.\.\., ' 'openat\(AT_FDCWD, .* = 3$'
    expect 0 traced -y -s 3 "${reading[@]}"
    assert_traced '"xxx"\.\.\., ' 'openat\(AT_FDCWD<.*/project>, "long", .* = 3<.*/long>$'
    expect 0 traced --no-targets -s 1000000 "${reading[@]}"
    assert_traced 'read\(0, "x{100}", '
}

@test "-t, -tt, -ttt and -T add times" {
    clock='[0-2][0-9]:[0-5][0-9]:[0-6][0-9]' fraction='\.[0-9]{6}'
    expect 0 traced -t true
    assert_traced "^2 +$clock execve" "^2 +$clock \+\+\+"
    expect 0 traced -tt -T true
    assert_traced "^2 +$clock$fraction execve.* = 0 <[0-9]+$fraction>\$" 'exit_group.* = \?$'
    began=$EPOCHSECONDS
    expect 0 traced -ttt true
    assert_traced "^2 +[0-9]{10}$fraction execve"
    read -r _ time _ <"$TRACE"
    ((${time%.*} >= began && ${time%.*} <= EPOCHSECONDS))
}

@test "--json is one typed object a line, whatever the bytes" {
    began=$EPOCHSECONDS
    expect 1 traced --json sh -c 'call_storm 1 1 2; exec cat "$0"' $'\xff"\\\n\e'
    assert_objects 'map(keys - ["errno", "detail", "truncated"]) | unique' \
        '[["args", "duration", "pid", "result", "syscall", "tid", "time"]]'
    assert_objects "all(.time >= $began and .time <= now and .duration >= 0)"
    assert_objects 'map(select(.syscall == "chdir") | [.tid - .pid, .args, .result]) | sort' \
        '[[0, ["."], 0], [1, ["."], 0]]'
    assert_objects 'map(select(.errno) | .result) | unique' '[-1]'
    assert_objects 'any(.syscall == "openat" and .errno == "ENOENT")'
    assert_objects '.[-1] | [.syscall, .result]' '["exit_group", null]'
}

@test "-c counts every call, exit_group too" {
    expect 0 traced call_storm 50 2 1
    calls=$(grep -cE '^[0-9]+ +[a-z_0-9]+\(' "$TRACE") errors=$(grep -c ' = -1 E' "$TRACE")
    expect 0 traced -c call_storm 50 2 1
    assert_traced '^% time +seconds +usecs/call +calls +errors syscall$' ' 100 +getppid$' \
        ' 2 +exit_group$' "^100\.00 .* $calls +$errors total\$"
    refute_traced '\(|\+\+\+'
    expect 0 traced -c --json -e chdir,exit_group call_storm 50 2 1
    assert_objects 'map([.syscall, .calls, .errors]) | sort' '[["chdir", 100, 0], ["exit_group", 2, 0]]'
}

# ---- Without the sandbox

@test "--no-sandbox confines nothing, and gives the program's status" {
    put ~/.ssh/id_rsa not-a-real-key
    GITHUB_TOKEN=not-a-real-token expect 3 traced --no-sandbox sh -c \
        'cat ~/.ssh/id_rsa >copy; echo $GITHUB_TOKEN >>copy; exit 3'
    assert_file copy not-a-real-key not-a-real-token
    assert_no_workspace
    expect 139 traced --no-sandbox sh -c 'ulimit -c 0; kill -SEGV $$'
    assert_traced '--- SIGSEGV ' '\+\+\+ killed by SIGSEGV'
    expect_refusal 127 no-such-program traced --no-sandbox no-such-program
    expect_refusal 126 copy traced --no-sandbox ./copy
    conditions=(grep -E '^(Sig(Blk|Ign)|Seccomp|NoNewPrivs):' /proc/self/status)
    assert_equal "$(traced --no-sandbox "${conditions[@]}")" "$(bounded "${conditions[@]}")"
    assert_equal "$(traced --no-sandbox ls /proc/self/fd)" "$(bounded ls /proc/self/fd)"
}

@test "--no-sandbox passes a signal on once, and its program dies with it" {
    start_trace --no-sandbox sh -c 'trap "echo got" USR1; echo ready; while :; do read -r x; done'
    kill -USR1 "$RUN_PID"
    await_output got
    kill -TERM "$RUN_PID"
    await_exit 143
    assert_output ready got
    start_trace --no-sandbox sh -c 'sleep 1000 & echo ready; wait'
    kill_run
    wait_for is_gone 'sleep|sh'
}

@test "--no-sandbox waits for children that outlive the first, until a signal or the time limit" {
    start_trace --no-sandbox sh -c 'exec 5<&0; { read -r x <&5; mkdir late; } & echo ready; exit 4'
    await_traced 'exited with 4'
    finish 4
    assert_traced 'mkdir\(.* = 0$'
    start_trace --no-sandbox sh -c 'sleep 1000 & echo ready; exit 4'
    await_traced 'exited with 4'
    kill -INT "$RUN_PID"
    await_exit 4
    wait_for is_gone sleep
    expect 124 traced --no-sandbox --timeout 0.2 sh -c 'trap "" TERM; sleep 1000 & sleep 1000'
    assert_said 'timed out'
    wait_for is_gone sleep
}

@test "--no-sandbox at a terminal: Ctrl-Z stops the job, fg resumes it, and Ctrl-C ends it" {
    open_terminal
    type_line "shadow-os trace --no-sandbox -o $TRACE sed -u s/^/got:/"
    await_traced 'read\(0'
    for round in 1 2; do
        press C-z
        await_prompt 'outside>'
        wait_for is_stopped "$(pid_of sed)"
        type_line fg
        wait_for not is_stopped "$(pid_of sed)"
        type_line $round
        await_screen "^got:$round\$"
    done
    press C-c
    await_status 130
    assert_equal "$(grep -c -e '--- SIGINT ' "$TRACE")" 1
    assert_traced 'stopped by SIGTSTP' 'killed by SIGINT'
}

# ---- The last errors

# blames PATTERN [OPTIONS] CMD...: CMD fails, and that is the first of its last errors.
blames() {
    local command
    for command in sb traced; do
        not $command "${@:2}" 2>"$STDERR"
        grep -A 1 '^shadow-os: its last errors' "$STDERR" >"$SCRATCH/blamed" || true
        assert_matches "$SCRATCH/blamed" "$1"
    done
}

@test "the one missing file is named among a thousand probes, before or after them" {
    put_many found 100
    probes='for name in $(seq 100); do for place in 0 1 2 3 4 5 6 7 8 9 found; do
        true <$place/file$name; done; done 2>/dev/null'
    missing='true <settings.ini'
    for script in "$probes; $missing" "$missing; $probes"; do
        blames '/project/settings.ini: No such file or directory \(openat, ENOENT\), by sh$' \
            sh -c "$script; exit 1"
        refute_said 'file[0-9]'
    done
    assert_report '.errors | length' 1
    expect 0 sb_test sh -c "$missing; exit 1"
    assert_said '^Errors .*settings.ini'
}

@test "a missing file is named for C, Python and a child of the shell" {
    blames 'project/missing.conf: No such file.*by cat$' cat missing.conf
    blames 'project/missing.conf: No such file.*by python3$' \
        python3 -c 'import json; open("missing.conf")'
    blames 'project/missing.conf: No such file.*by cat$' sh -ec 'ls >/dev/null; cat missing.conf'
    blames 'project: Is a directory.*by bash$' bash -c 'echo >.'
}

@test "a missing file is named for Node" {
    command -v node >/dev/null || skip 'node is not installed'
    blames 'project/missing.conf: No such file.*by node$' \
        node -e 'require("fs").readFileSync("missing.conf")'
}

@test "a missing interpreter or library is named, and a library that is found is not" {
    put_script script '#!/no/such/python'
    blames 'project/script: its interpreter is missing: /no/such/python' sh -c ./script
    gcc -shared -o libgone.so.1.2 -Wl,-soname,libgone.so.1 -x c /dev/null
    gcc -o program -Wl,--no-as-needed libgone.so.1.2 -x c - <<<'int main(void) { return 1; }'
    blames 'libgone.so.1: No such file.*by program$' ./program
    ln -s libgone.so.1.2 libgone.so.1
    LD_LIBRARY_PATH=/nowhere:$PWD expect 1 sb ./program
    assert_report .errors '[]'
}

@test "errors are not named on success, nor those of a child that succeeded" {
    expect 0 traced sh -c 'cat missing; true'
    refute_said 'last errors'
    expect 1 sb sh -c 'sh -c "true <missing; exit 0"; exit 1'
    refute_said 'last errors'
}

@test "an error of stat is seen by trace, and by run only with --watch all" {
    expect 1 sb sh -c 'test -e missing'
    refute_said 'last errors'
    blames 'project/missing: No such file.*stat' --watch all sh -c 'test -e missing'
    expect 1 traced sh -c 'test -e missing'
    assert_said 'project/missing: No such file'
}

@test "without the sandbox, and in a replay, no home is needed" {
    expect 0 bounded env -u HOME -u XDG_STATE_HOME shadow-os trace --no-sandbox -o "$TRACE" \
        --record "$SCRATCH/run.rec" true
    expect 0 bounded env -u HOME -u XDG_STATE_HOME shadow-os replay --trace -o "$TRACE" \
        "$SCRATCH/run.rec"
    assert_matches "$TRACE" 'exit_group\(0\)'
}
