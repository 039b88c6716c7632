#!/usr/bin/env bats
# Processes move between the tracer's threads, and neither they nor the record show it. With
# --restless they move at nearly every stop. SEEDS='FIRST LAST' gives other seeds.

load policy_helpers

TRACE=$SCRATCH/trace

# The seed chooses delays and signals. The scheduler has its say too, so no two runs are the same.
seeds() {
    # shellcheck disable=SC2086 # one number or two
    seq ${SEEDS:-1}
}

# The ordeal's processes print these, and it checks the effect of each call itself.
rounds_made() {
    awk '$2 == "rounds" { sum += $1 } END { print sum + 0 }' "$STDOUT"
}

assert_counted_once() {
    local rounds
    rounds=$(rounds_made)
    ((rounds > 0)) || fail 'no round was made' || return
    assert_report '[.complete, (.syscalls | .mkdir, .rmdir, .chdir)]' \
        "[true, $rounds, $rounds, $rounds]"
}

# assert_hand_overs LEAST [MOST]
assert_hand_overs() {
    local count
    assert_said '^shadow-os: [0-9]+ hand-overs?$'
    count=$(sed -nE 's/^shadow-os: ([0-9]+) hand-overs?$/\1/p' "$STDERR")
    ((count >= $1 && count <= ${2:-count})) || fail "$count hand-overs, not $1 to ${2:-more}"
}

# restlessly COMMAND LANES [OPTIONS] CMD...
restlessly() {
    given engine.lanes "$2"
    expect 0 shadow "$1" --headless -q --rm --restless --config "$POLICY" --report "$REPORT" "${@:3}"
}

# start_restless LANES [OPTIONS] CMD...
start_restless() {
    given engine.lanes "$1"
    start --restless --config "$POLICY" "${@:2}"
}

# endures NAME COUNT: on two lanes with the usual calls trapped, and on four with all of them.
endures() {
    local seed
    for seed in $(seeds); do
        echo "seed $seed, run"
        restlessly run 2 ordeal "$1" "$2" $((2 * seed))
        assert_counted_once
        assert_hand_overs $(($2 / 2))
        echo "seed $seed, trace"
        restlessly trace 4 -o "$TRACE" ordeal "$1" "$2" $((2 * seed + 1))
        assert_counted_once
        assert_hand_overs $(($2 / 2))
    done
}

# The threads that trace the ordeal's processes just now. A process between two lanes has none.
lanes_in_use() {
    local pid
    for pid in $(pgrep --exact ordeal); do status_field "$pid" TracerPid; done |
        awk '$1 != 0 && !seen[$1]++ { lanes++ } END { print lanes + 0 }'
}

uses_lanes() {
    (($(lanes_in_use) >= $1))
}

# has_stopped_often TIMES: the newest of the ordeal's processes.
has_stopped_often() {
    (($(status_field "$(pgrep --newest --exact ordeal)" voluntary_ctxt_switches) >= $1))
}

stays_on_one_lane() {
    local stops
    for stops in 1000 3000 6000; do
        wait_for has_stopped_often $stops
        assert_equal "$(lanes_in_use)" 1
    done
}

# ---- Every call once

@test "calls keep their effects, results and registers, and are counted once" {
    endures alone 300
    assert_hand_overs 450
}

@test "several processes move at once" {
    endures crowd 150
}

@test "test counts each call once too" {
    restlessly test 4 ordeal crowd 100 1
    assert_counted_once
    assert_hand_overs 100
}

@test "the trace is line for line that of one lane" {
    for lanes in 1 4; do
        restlessly trace $lanes --json -o "$TRACE" ordeal alone 50 1
        jq -c '[.syscall, .errno]' "$TRACE" >"$SCRATCH/calls-$lanes"
    done
    assert_hand_overs 100
    assert_matches "$SCRATCH/calls-1" '"chdir","ENOENT"'
    diff -u "$SCRATCH"/calls-{1,4}
}

@test "a shell's pipelines and files come out as they do outside" {
    script='for i in $(seq 20); do echo $i | tee file$i | sort >>all; done; cat file* all | cksum'
    restlessly run 4 sh -c "$script"
    assert_hand_overs 100
    assert_output "$(sh -c "$script")"
}

# ---- Signals

@test "in a storm of signals each queued one comes once, and the mask stays" {
    endures signals 300
}

@test "sigsuspend, ppoll and pause end by their signal, and restore the mask" {
    endures waits 60
}

@test "SIGKILL at any moment ends the process, and its end is recorded" {
    endures kills 60
    assert_report '.processes | map(.exit_code) | group_by(.) | map([.[0], length])' \
        '[[0, 1], [137, 60]]'
}

@test "SIGSTOP stops, SIGCONT continues, and a sleep is not cut short" {
    endures stops 40
}

# ---- Processes and threads

@test "the child of a vfork and its parent move" {
    endures vforks 30
}

@test "a thread calls exec while the leader makes calls, image after image" {
    endures execs 20
}

@test "threads come and go between hand-overs" {
    endures threads 20
}

@test "a process with threads stays where it is" {
    restlessly run 4 call_storm 2000 1 4
    assert_report .syscalls.chdir 8000
    # It is free to move before its second thread starts, and after the last but one ends.
    assert_hand_overs 0 2100
}

@test "a process with a filter of its own stays, and so do its heirs" {
    endures filtered 100
}

@test "a process that is not dumpable goes on" {
    endures undumpable 100
}

@test "a program that cannot be read goes on" {
    install -m 111 "$(command -v ordeal)" unreadable
    restlessly run 2 ./unreadable crowd 40 1
    assert_counted_once
}

# shellcheck disable=SC2034 # `finish` uses the variables
@test "without the sandbox nothing is handed over" {
    given engine.lanes 4
    expect_refusal 125 --restless shadow trace --no-sandbox --restless true
    : >"$STDOUT"
    exec {RUN_INPUT}> >(exec shadow-os trace --no-sandbox --config "$POLICY" -c -o "$TRACE" \
        ordeal busy 2 1 >"$STDOUT" 2>"$STDERR" 3>&- 4>&-)
    RUN_PID=$!
    await_output ready
    stays_on_one_lane
    finish 0
    assert_matches "$TRACE" " $(rounds_made) +mkdir\$"
}

# ---- The rest of shadow-os

@test "no process survives a killed tracer" {
    for lanes in 2 4 2 4; do
        start_restless $lanes ordeal busy 6 1
        wait_for uses_lanes 2
        kill -KILL "$(pid_of shadow-tracer)"
        await_exit 125
        wait_for is_gone 'ordeal|shadow-.*'
    done
}

@test "a timeout ends processes that are between lanes" {
    given engine.lanes 4
    expect 124 under --restless --timeout 1 call_storm 100000000 6 1
    is_gone call_storm
    assert_report '[.timed_out, .complete]' '[true, true]'
}

@test "a live run goes on unharmed by snapshots" {
    start_restless 4 -w work ordeal busy 4 1
    for _ in {1..10}; do shadow snapshot --force saved; done
    finish 0
    assert_counted_once
    assert_hand_overs 10
}

@test "a live snapshot is of one moment on every lane" {
    start_restless 4 -w work bash -c 'grow() { for name in $1{100..200}; do echo >>$name; done; }
        for writer in a b c; do grow $writer; done
        for writer in a b c; do until read -t 0; do grow $writer; done <&0 & done
        echo ready; wait'
    for name in first second; do shadow snapshot $name; done
    finish 0
    for name in first second; do
        expect 0 shadow restore $name
        expect 0 sb -w work sh -c 'stat -c %s a* b* c*'
        split -l 101 "$STDOUT" "$SCRATCH/sizes-"
        for sizes in "$SCRATCH"/sizes-*; do
            sort -c -rn "$sizes"
            (($(uniq "$sizes" | wc -l) <= 2))
        done
    done
}

@test "a reload forbids a call on every lane" {
    start_restless 4 ordeal forbidden 30 1
    for _ in {1..5}; do
        reload engine.lanes 4 security.blocked_syscalls '["link"]'
        reload engine.lanes 4
    done
    reload engine.lanes 4 security.blocked_syscalls '["symlink"]'
    finish 0
    assert_counted_once
    assert_hand_overs 90
    assert_denial symlink security.blocked_syscalls
}

# ---- When processes move

@test "two busy processes get a lane each" {
    (($(nproc) > 1)) || skip 'there is only one core'
    [[ $ACCEL != tcg ]] || skip 'emulated calls are too far apart to contend'
    start ordeal busy 2 1
    wait_for uses_lanes 2
    finish 0
    assert_counted_once
    refute_said hand-over
}

@test "with engine.lanes 1 they share one" {
    given engine.lanes 1
    start --config "$POLICY" ordeal busy 2 1
    stays_on_one_lane
    finish 0
    assert_counted_once
    restlessly run 1 ordeal crowd 20 1
    assert_hand_overs 0 0
}

@test "no lane's pin shows inside" {
    script='for view in own status child thread; do cpu_mask $view & done; wait
        for i in 1 2 3 4; do nproc; grep Cpus_allowed_list /proc/self/status; done'
    outside=$(sh -c "$script" | sort | uniq -c)
    expect 0 sb sh -c "$script"
    assert_equal "$(sort "$STDOUT" | uniq -c)" "$outside"
    restlessly run 4 sh -c "$script"
    assert_equal "$(sort "$STDOUT" | uniq -c)" "$outside"
}
