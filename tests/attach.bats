#!/usr/bin/env bats
# `attach` follows a process that the test has started, and leaves it as it was.

load helpers

TRACE=$SCRATCH/trace

setup() {
    (($(cat /proc/sys/kernel/yama/ptrace_scope 2>/dev/null) + 0 < 2)) || skip 'Yama forbids it'
}

# start_target CMD...: `send` and `finish` are for it.
start_target() {
    : >"$STDOUT"
    exec {RUN_INPUT}> >(exec "$@" >"$STDOUT" 2>&1 3>&- 4>&-)
    RUN_PID=$! lines_sent=0
    await_output ready
}

# attach [OPTIONS]
attach() {
    : >"$STDERR"
    env --default-signal shadow-os attach -o "$TRACE" "$@" "$RUN_PID" \
        2>"$STDERR" 3>&- 4>&- {RUN_INPUT}>&- &
    WATCHER=$!
    wait_for grep -q "attached to process $RUN_PID" "$STDERR"
}

# await_watcher STATUS
await_watcher() {
    RUN_PID=$WATCHER await_exit "$1"
    wait_for is_gone 'shadow-.*'
}

detach() {
    kill -INT "$WATCHER"
    await_watcher 0
}

answers() {
    send next
    await_output "line $((++lines_sent))"
}

# All that a tracer might leave changed, for each thread.
condition() {
    grep -E '^(TracerPid|Cpus_allowed|Sig(Pnd|Blk|Ign|Cgt)|ShdPnd|Seccomp|NoNewPrivs):' \
        /proc/"$RUN_PID"/task/*/status
}

await_traced() {
    wait_for grep -qE -- "$1" "$TRACE"
}

# outlives WAY CALL: a bystander that waits in that way is unharmed, however shadow-os ends. CALL
# shows in the trace when it waits.
outlives() {
    local before ending
    start_target bystander "$1"
    before=$(condition)
    for ending in 'INT os 0' 'KILL os 137' 'KILL tracer 125' 'KILL analyzer 125'; do
        read -r signal name status <<<"$ending"
        attach
        answers
        await_traced "^$RUN_PID +$2"
        kill "-$signal" "$(pid_of "shadow-$name")"
        await_watcher "$status"
        answers
        assert_equal "$(condition)" "$before"
    done
    finish 0
}

@test "all threads are followed, until the process exits" {
    start_target bystander read
    threads=$(ls "/proc/$RUN_PID/task")
    attach -e chdir,exit_group
    answers
    finish 0
    await_watcher 0
    assert_equal "$(awk '/chdir\(/ { print $1 }' "$TRACE" | sort)" "$threads"
    assert_equal "$(grep -c '+++ exited with 0 +++' "$TRACE")" 4
    assert_matches "$TRACE" 'exit_group\(.* = \?$'
    assert_said 'not confined'
}

@test "later children are followed and not confined, and earlier ones are left alone" {
    start_target python3 -ISuc 'import ctypes, os
ctypes.CDLL(None).prctl(0x59616d61, ctypes.c_long(-1))  # PR_SET_PTRACER_ANY
os.system("sleep 1000 &"); print("ready"); input(); os.system("mkdir later"); os._exit(7)'
    attach --json --record "$SCRATCH/run.rec" --report "$REPORT"
    assert_equal "$(status_field "$(pid_of sleep)" TracerPid)" 0
    send go
    target=$RUN_PID
    finish 7
    await_watcher 0
    [[ -d later ]]
    jq -s . "$TRACE" >"$TRACE.json"
    assert_json "$TRACE.json" "map(select(.syscall == \"mkdir\") | [.result, .pid != $target])" \
        '[[0, true]]'
    assert_report '.processes | [.[0].exit_code, .[-1].argv]' '[7, ["mkdir", "later"]]'
    expect 0 shadow replay --trace --json "$SCRATCH/run.rec"
    assert_equal "$(jq -c 'del(.time)' "$STDOUT")" "$(jq -c 'del(.time)' "$TRACE")"
}

@test "a process in read outlives Ctrl-C, and the death of each of our processes" {
    outlives read 'read\('
}

@test "a process in epoll_wait does, and gets no EINTR" {
    outlives epoll 'epoll_wait\('
}

@test "a process in mid-vfork does" {
    outlives vfork 'clone\('
}

@test "a process in a storm of calls does, and is never pinned" {
    outlives storm 'getpid\('
}

@test "a process that stays in vfork all the while is let go at once" {
    start_target bystander vfork
    wait_for pgrep --parent "$RUN_PID"
    before=$(condition)
    attach
    detach
    assert_equal "$(condition)" "$before"
    answers
    finish 0
}

@test "a stopped process stays stopped, and one that is stopped meanwhile does too" {
    start_target bystander read
    for signal in INT KILL; do
        kill -STOP "$RUN_PID"
        wait_for is_stopped "$RUN_PID"
        attach
        await_traced 'stopped by SIGSTOP'
        kill "-$signal" "$WATCHER"
        await_watcher "$([[ $signal == INT ]] && echo 0 || echo 137)"
        wait_for grep -q '^State:.T' "/proc/$RUN_PID/status"
        kill -CONT "$RUN_PID"
        answers
    done
    attach
    kill -STOP "$RUN_PID"
    await_traced "^$RUN_PID +--- stopped by SIGSTOP"
    detach
    wait_for grep -q '^State:.T' "/proc/$RUN_PID/status"
    kill -CONT "$RUN_PID"
    answers
    finish 0
}

@test "a signal reaches the process, and its death ends the trace" {
    start_target bystander read
    attach
    kill -TERM "$RUN_PID"
    await_exit 143
    await_watcher 0
    assert_matches "$TRACE" '--- SIGTERM ' '\+\+\+ killed by SIGTERM \+\+\+$'
}

@test "a time limit, or a reader that goes away, lets the process go" {
    start_target bystander storm
    before=$(condition)
    shadow attach --timeout 0.2 -c -o "$TRACE" "$RUN_PID"
    assert_matches "$TRACE" ' total$'
    shadow attach -o - "$RUN_PID" 2>"$STDERR" | head -n 1 >"$TRACE"
    assert_said 'cannot write the trace'
    answers
    assert_equal "$(condition)" "$before"
    finish 0
}

@test "Ctrl-C at a terminal ends the line of a call that blocks" {
    start_target bystander epoll
    open_terminal {RUN_INPUT}>&-
    type_line "shadow-os attach -e epoll_wait $RUN_PID"
    await_screen 'epoll_wait\('
    press C-c
    await_status 0
    screen_shows 'epoll_wait\(.*<detached \.\.\.>$'
    answers
    finish 0
}

@test "a missing process, a dead one and a second tracer are explained" {
    expect_refusal 125 'there is no process 99999' shadow attach 99999
    expect_refusal 125 'number of a process, not "init"' shadow attach init
    expect_refusal 125 'number of a process' shadow attach 0
    expect_refusal 125 '--deny' shadow attach --deny x 99999
    start_target bystander read
    attach
    STDOUT=$SCRATCH/second STDERR=$SCRATCH/refusal expect_refusal 125 \
        "process $(pid_of shadow-tracer) traces it already" shadow attach "$RUN_PID"
    detach
    finish 0
    start_target python3 -ISuc 'import os; os.fork() or os._exit(0); print("ready"); input()'
    wait_for pgrep --runstates Z --parent "$RUN_PID"
    expect_refusal 125 'it has exited' shadow attach "$(pgrep --parent "$RUN_PID")"
}

# under_yama SCOPE COMMAND...: only the file is made up, in a mount namespace.
under_yama() {
    with_mounts "mount -t tmpfs tmpfs /proc/sys/kernel; mkdir /proc/sys/kernel/yama
        echo $1 >/proc/sys/kernel/yama/ptrace_scope" "${@:2}"
}

@test "a lack of permission is explained: the owner, Yama, or privileges" {
    # prctl 4 is PR_SET_DUMPABLE.
    start_target python3 -ISuc 'import ctypes; ctypes.CDLL(None).prctl(4, 0); print("ready"); input()'
    weak=(bounded)
    if ((EUID == 0)); then
        weak+=(setpriv --bounding-set=-sys_ptrace)
        expect_refusal 125 'owner is uid 0, and you are uid 54321; run this as' \
            bounded setpriv --reuid=54321 shadow-os attach "$RUN_PID"
    else
        expect_refusal 125 'ptrace_scope is 1.*sysctl kernel.yama.ptrace_scope=0' \
            under_yama 1 shadow attach "$RUN_PID"
    fi
    expect_refusal 125 'ptrace_scope is 3' under_yama 3 "${weak[@]}" shadow-os attach "$RUN_PID"
    expect_refusal 125 'not dumpable; run this as root' \
        under_yama 0 "${weak[@]}" shadow-os attach "$RUN_PID"
}

@test "trace -p attaches, as strace's does" {
    start_target sh -c 'echo ready; cat'
    expect_refusal 125 'attach needs one argument' shadow trace -p "$RUN_PID" true
    expect 0 shadow trace -p "$RUN_PID" --timeout 1 -o "$TRACE"
    assert_said "attached to process $RUN_PID"
    finish 0
}
