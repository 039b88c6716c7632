#!/usr/bin/env bats
# Every call gets from the tracer to the analyzer, or else the run has no verdict.

load helpers

rings() {
    find /dev/shm -mindepth 1 -printf '%m %U\n'
}

# The tracer's, and the gateway's if there can be one.
rings_of_one_run() {
    echo "600 $EUID"
    [[ ! -w /dev/net/tun ]] || echo "600 $EUID"
}

# It has made calls, but none since the last look.
is_held_back() {
    local before=${stops:-}
    stops=$(status_field "$(pid_of call_storm)" voluntary_ctxt_switches)
    [[ $stops -gt 1000 && $stops == "$before" ]]
}

# ends_without_verdict PROCESS
ends_without_verdict() {
    start sh -c 'echo ready; exec tail -f /dev/null'
    wait_for is_running tail
    kill -KILL "$(pid_of "$1")"
    await_exit 125
    assert_said "$1"
    wait_for is_gone 'tail|shadow-.*'
    assert_equal "$(rings)" ''
}

@test "a known count of calls arrives exactly, and quiet calls are left out" {
    expect 0 sb call_storm 5000 1 1
    assert_report '.syscalls | [.chdir, .getppid]' '[5000, null]'
}

@test "with --watch all, quiet calls arrive exactly too" {
    expect 0 sb --watch all call_storm 5000 1 1
    assert_report '.syscalls | [.chdir, .getppid]' '[5000, 5000]'
}

@test "the count is exact across processes and threads" {
    expect 0 sb --watch all call_storm 500 4 5
    assert_report '[.syscalls.chdir, .syscalls.getppid, (.processes | length)]' '[10000, 10000, 4]'
}

@test "a tiny ring and a stopped analyzer hold the program back, and lose nothing" {
    start --config "$(policy '{"engine": {"ring_size_mb": 1}}')" \
        sh -c 'echo ready; read go; call_storm 40000 1 1; echo over'
    wait_for is_running shadow-analyzer
    kill -STOP "$(pid_of shadow-analyzer)"
    send go
    wait_for is_held_back
    wait_for is_held_back
    refute_printed over
    kill -CONT "$(pid_of shadow-analyzer)"
    finish 0
    assert_report '[.syscalls.chdir, .complete]' '[40000, true]'
}

@test "a killed tracer ends the run with 125 and no verdict" {
    ends_without_verdict shadow-tracer
    assert_report '[.complete, .verdict, .score]' '[false, null, null]'
}

@test "a killed analyzer ends the run with 125 and no verdict" {
    ends_without_verdict shadow-analyzer
    assert_absent "$REPORT"
}

@test "the ring is private, out of the program's sight, and gone after the run" {
    start sh -c 'ls -A /dev/shm; ls -l /proc/self/fd/ | grep shm; echo ready; cat'
    assert_equal "$(rings)" "$(rings_of_one_run)"
    finish 0
    assert_output ready
    assert_equal "$(rings)" ''
}

@test "the next run removes a crashed run's ring, but not a live one" {
    start_idle
    expect 0 sb true
    assert_equal "$(rings)" "$(rings_of_one_run)"
    kill -KILL "$RUN_PID"
    await_exit 137
    wait_for is_gone 'shadow-.*'
    expect 0 sb true
    assert_equal "$(rings)" ''
}
