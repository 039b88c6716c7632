#!/usr/bin/env bats
# Whatever fails, the run ends, nothing outlives it, the workspace keeps what it had, and half a run
# is not taken for a whole one.

load dashboard_helpers

setup() {
    # Its socket starts the gateway.
    put_script "$SCRATCH/worker" '#!/bin/bash
        { : >/dev/udp/192.0.2.7/9; } 2>/dev/null
        for i in {1..8}; do echo "$i" >"$TMPDIR/file$i"; call_storm 50 2 1; done
        echo over'
    change -w kept 'echo precious >earlier'
}

# The seeds of the points at which a process is struck.
seeds() {
    local range=${SEEDS:-1 2}
    [[ -z ${THOROUGH:-} ]] || range=${SEEDS:-1 12}
    seq "${range% *}" "${range#* }"
}

# work run|test WRAPPER...: the worker, in the workspace "kept". It sets $ended to the status.
work() {
    ended=0
    rm -f "$REPORT"
    bounded "${@:2}" shadow-os "$1" --headless -w kept --report "$REPORT" "$SCRATCH/worker" \
        >"$STDOUT" 2>"$STDERR" || ended=$?
    refute_said '^timeout: '
    wait_for is_gone 'worker|call_storm|shadow-.*' 2>/dev/null
}

assert_whole() {
    assert_printed '^over$'
    assert_report '[.complete, .syscalls.chdir, (.processes | length)]' '[true, 800, 17]'
}

assert_whole_or_failed() {
    if ((ended == 0)) || grep -qs '"verdict": *"' "$REPORT"; then
        assert_whole
    else
        [[ $ended == 137 ]] || { assert_equal "$ended" 125 && assert_said '^shadow-[a-z]+: '; }
    fi
}

assert_workspace_kept() {
    assert_absent earlier
    expect 0 sb -q -w kept cat earlier
    assert_output precious
}

export -f work assert_whole assert_whole_or_failed assert_workspace_kept # for with_mounts

# strike_at_random KILL|STOP CHECK PROCESS...: half of the points are in the first 10 ms.
strike_at_random() {
    local seed victim command delay
    for seed in $(seeds); do
        RANDOM=$seed
        for victim in "${@:3}"; do
            for command in run test; do
                delay=$((RANDOM % 1000 * (seed % 2 ? 10 : 100)))
                echo "seed $seed: $1 to $victim of $command, after $delay µs"
                work "$command" strike "$1" "$victim" "$delay"
                "$2"
            done
        done
    done
    assert_workspace_kept
}

@test "shadow-os, the tracer or the analyzer is killed at any point" {
    strike_at_random KILL assert_whole_or_failed shadow-{os,tracer,analyzer}
}

@test "init or the gateway is killed at any point" {
    strike_at_random KILL assert_whole_or_failed shadow-{init,gateway}
}

@test "a process that is stopped at any point, and continued, loses nothing" {
    succeeded() { assert_equal "$ended" 0 && assert_whole; }
    strike_at_random STOP succeeded shadow-{os,tracer,analyzer,init,gateway}
}

@test "a killed init ends the run with 125 and no verdict" {
    start_idle
    kill -KILL "$(pid_of shadow-init)"
    await_exit 125
    assert_said shadow-init
    assert_report '[.complete, .verdict]' '[false, null]'
}

@test "stopped processes do not outlive a killed shadow-os" {
    start sh -c 'echo ready; exec tail -f /dev/null'
    wait_for is_running shadow-analyzer
    kill -STOP "$(pid_of shadow-init)" "$(pid_of shadow-tracer)" "$(pid_of shadow-analyzer)"
    kill_run
    is_gone tail
}

@test "a dashboard that is killed at any point leaves the terminal as it was, and no process" {
    for seed in $(seeds); do
        RANDOM=$seed
        delay=$((RANDOM % 1000 * (seed % 2 ? 10 : 200)))
        echo "seed $seed: after $delay µs"
        launch "strike KILL shadow-ui $delay shadow-os run -w kept tail -f /dev/null"
        await_leaving 125
        wait_for is_gone 'tail|shadow-.*'
    done
    assert_workspace_kept
}

# A program that makes many calls and much output once its gate is opened.
open_gated() {
    put_script "$SCRATCH/gated" '#!/bin/sh
        echo ready
        until [ -e "$1/open" ]; do sleep 0.02; done
        call_storm 50 2 1; seq 500; : >"$1/passed"; echo over; exec cat'
    mkdir -p "$SCRATCH/gate"
    rm -f "$SCRATCH"/gate/*
    open_dashboard -w kept --share "$SCRATCH/gate" "$SCRATCH/gated" "$SCRATCH/gate"
    await_screen '^ready$'
}

stop() {
    kill -STOP "$1"
    wait_for is_stopped "$1"
}

@test "a stopped dashboard, or a stopped shadow-os above it, holds no run back, and goes on" {
    for victim in shadow-ui shadow-os; do
        echo "$victim"
        open_gated
        stop "$(pid_of "$victim")"
        touch "$SCRATCH/gate/open"
        wait_for test -e "$SCRATCH/gate/passed"
        kill -CONT "$(pid_of "$victim")"
        await_screen '^over$'
        press C-d
        await_idle
        leave 0
    done
    assert_workspace_kept
}

@test "a stopped dashboard ends with its run when it or shadow-os is ended" {
    for way in 'KILL shadow-ui 125' 'TERM shadow-os 1[0-9][0-9]' 'KILL shadow-os 137'; do
        echo "$way"
        read -r signal victim status <<<"$way"
        launch "(shadow-os -w kept sh -c 'echo ready; exec cat'; status=\$?
            while pgrep --runstates D,R,S,T --exact shadow-ui >/dev/null; do sleep 0.02; done
            exit \$status)"
        await_screen '^ready$'
        stop "$(pid_of shadow-ui)"
        kill "-$signal" "$(pid_of "$victim")"
        await_leaving "$status"
        wait_for is_gone 'shadow-.*'
    done
    assert_workspace_kept
}

@test "a dashboard that the shell has seen stop comes back with fg, and ends with kill" {
    open_screen
    type_line 'shadow-os -w kept'
    await_idle
    stop "$(pid_of shadow-os)"
    await_screen Stopped
    type_line fg
    await_no Stopped
    await_idle
    enter 'cat earlier' '^precious$'
    stop "$(pid_of shadow-os)"
    await_screen Stopped
    type_line 'kill %1'
    wait_for is_gone 'shadow-.*'
    assert_terminal_restored
    assert_workspace_kept
}

@test "a run that is killed under a dashboard loses no change, and the prompt goes on" {
    open_dashboard -w fresh
    enter 'echo nothing' '^nothing$'
    for name in first second; do
        begin "echo made >$name; echo ready; exec cat" '^ready$'
        kill -KILL "$(pgrep --newest --exact shadow-os)"
        wait_for follows "echo made >$name; echo ready; exec cat" 'exit status 137'
        await_idle
    done
    leave 0
    assert_left 'workspace fresh is kept'
    assert_pending -w fresh 'created first' 'created second'
}

@test "a headless run gives the terminal its modes back, whichever process is killed" {
    modes() { stty -g -F "$(terminal display -p '#{pane_tty}')"; }
    has_old_modes() { [[ $(modes) == "$(<"$SCRATCH/before")" ]]; }
    for victim in shadow-{os,analyzer,init}; do
        echo "$victim"
        launch 'shadow-os run --headless sh -c "echo ready; exec tail -f /dev/null"'
        await_screen '^ready$'
        wait_for is_running shadow-analyzer
        not has_old_modes
        kill -KILL "$(pid_of "$victim")"
        await_screen 'left with (125|137)$'
        wait_for is_gone 'tail|shadow-.*'
        has_old_modes
        press Enter
        await_prompt 'outside>'
    done
}

@test "with any number of descriptors, a run is whole or fails" {
    limits=(4 8 16 {24..36})
    [[ -z ${THOROUGH:-} ]] || limits=({4..80})
    for limit in "${limits[@]}"; do
        for command in run test; do
            echo "$command with $limit descriptors"
            work "$command" prlimit --nofile="$limit"
            assert_whole_or_failed
        done
    done
    work run prlimit --nofile=256
    assert_whole
    assert_workspace_kept
}

@test "with any room in /dev/shm, a run is whole or fails, and leaves nothing there" {
    cramped() {
        work run
        assert_whole_or_failed
        assert_equal "$(ls -A /dev/shm)" ''
    }
    export -f cramped
    for size in 4k 64k 8200k 12400k 32m; do
        echo "$size of /dev/shm"
        with_mounts "mount -t tmpfs -o size=$size tmpfs /dev/shm" cramped
    done
    assert_whole
    assert_workspace_kept
}

@test "on a host that forbids any one of the newer calls, a run is whole or fails" {
    for call in close_range inotify_init1 memfd_create openat2 pidfd_getfd pidfd_open; do
        echo "without $call"
        work run without $call
        assert_whole_or_failed
    done
    assert_workspace_kept
}

@test "a tracer that could not read paths does not start the program" {
    for command in run test trace 'trace --no-sandbox'; do
        read -ra command <<<"$command"
        expect_refusal 125 process_vm_readv \
            bounded without process_vm_readv shadow-os "${command[@]}" echo ran
    done
}

@test "a limit on file size that is too low for the ring is named" {
    expect_refusal 125 'ulimit -f' bounded prlimit --fsize=100000 shadow-os echo ran
    assert_equal "$(ls -A /dev/shm)" ''
}

# on_small_disk FUNCTION: with a state directory of 1 MB and 1,000 files, and the workspace "kept".
on_small_disk() {
    export -f "${1?}"
    with_mounts 'mount -t tmpfs -o size=1m,nr_inodes=1000 tmpfs "$XDG_STATE_HOME"' \
        eval "change -w kept 'echo precious >earlier'; $1"
}

@test "a program that fills the disk is told so, and its workspace can be read and discarded" {
    needs_tmpfs_attributes
    fill() {
        sb -w kept dd if=/dev/zero of=filler bs=64k 2>"$STDERR" && return 1
        assert_said 'dd: .*No space left'
        assert_pending -w kept 'created earlier' 'created filler'
        expect 0 shadow discard -w kept filler
        assert_workspace_kept
    }
    on_small_disk fill
}

@test "on a disk that is full, or nearly, of bytes or of files, the workspace keeps what it had" {
    needs_tmpfs_attributes
    squeeze() {
        local filler=$XDG_STATE_HOME/filler step
        cat /dev/zero >"$filler" 2>/dev/null || true
        for step in {1..4}; do
            work run
            assert_whole_or_failed
            truncate -s -4k "$filler"
        done
        rm "$filler"
        assert_workspace_kept
        touch "$filler"{1..1000} 2>/dev/null || true
        for step in 1 2 4 8 16 32 64 128; do
            work run
            assert_whole_or_failed
            seq -f "$filler%g" "$step" | xargs rm -f
        done
        rm "$filler"*
        assert_workspace_kept
    }
    on_small_disk squeeze
}

@test "a report that cannot be written fails the run" {
    for command in run test; do
        expect 125 shadow "$command" --headless -w kept --report /dev/full true
        assert_said 'No space left'
    done
    assert_workspace_kept
}

@test "output that is closed, or whose reader has left, hangs nothing and loses no change" {
    for command in run test trace; do
        for output in '>&- 2>&-' '2>&1 | :' '2>&1 | head -c 1' '&>/dev/full'; do
            echo "$command $output"
            bounded bash -c "shadow-os $command --headless -w kept seq 50000 $output" \
                >"$STDOUT" 2>"$STDERR" || true
            refute_said '^timeout: |^shadow-[a-z]+: '
            wait_for is_gone 'seq|shadow-.*'
        done
    done
    assert_workspace_kept
}

@test "test fails if it cannot print its report" {
    expect 125 bounded sh -c 'shadow-os test --headless --rm true 2>/dev/full'
}
