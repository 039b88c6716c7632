#!/usr/bin/env bats
# The monitor's limits. Each program takes a small, fixed amount, and then waits to be stopped.

load policy_helpers

# passes_limit KEY VALUE SCRIPT: the run is ended and reported, though on_violation is lenient.
passes_limit() {
    given "$1" "$2" security.on_violation '"log"'
    expect 159 under bash -c "$3; sleep 1000"
    assert_said "$1"
    assert_rule "$1"
    assert_report .complete
    is_gone sleep
}

HOLD_40_MB='python3 -ISc "import time; held = b\"x\" * (40 << 20); time.sleep(1000)"'

@test "max_processes stops a fork loop" {
    passes_limit monitor.max_processes 10 'for i in {1..100}; do sleep 1000 & done'
    assert_report '.processes | length <= 12'
}

@test "max_processes counts those at one time, and a thread as an eighth" {
    given monitor.max_processes 16
    expect 0 under bash -c 'for i in {1..50}; do /bin/true; done'
    expect 0 under call_storm 1 16 1
    threads='import threading as t; gate = t.Barrier(N)
for _ in range(N): t.Thread(target=gate.wait).start()'
    expect 0 under_python "N = 120; $threads"
    expect 159 under_python "N = 140; $threads"
    assert_rule monitor.max_processes
}

@test "max_memory_mb holds for all processes together" {
    passes_limit monitor.max_memory_mb 100 "for i in 1 2 3 4; do $HOLD_40_MB & done"
}

@test "max_memory_mb counts files in /dev/shm" {
    passes_limit monitor.max_memory_mb 30 'head -c 60M /dev/zero >/dev/shm/filler'
}

@test "max_memory_mb does not count memory that is only reserved, or is shared by forks" {
    given monitor.max_memory_mb 100
    expect 0 under_python 'import mmap, time
reserved, held = mmap.mmap(-1, 1 << 30), b"x" * (40 << 20)
os.fork(); os.fork(); time.sleep(0.2)'
}

@test "max_cpu_s holds for all processes together, with those that have ended" {
    passes_limit monitor.max_cpu_s 0.2 \
        'for i in {1..1000}; do (for ((j = 0; j < 20000; j++)); do :; done); done'
}

@test "max_cpu_s counts children that nobody waits for" {
    given monitor.max_cpu_s 0.2
    expect 159 under perl -e '$SIG{CHLD} = "IGNORE";
        for (1 .. 40) { fork or do { 1 for 1 .. 2e6; exit }; wait }'
}

@test "max_disk_mb stops a filler of one file, of many, or of one that is deleted but open" {
    passes_limit monitor.max_disk_mb 2 'head -c 8M /dev/zero >filler'
    passes_limit monitor.max_disk_mb 2 'head -c 8M /dev/zero | split -b 16K'
    passes_limit monitor.max_disk_mb 2 'exec >filler; rm filler; head -c 8M /dev/zero'
}

@test "a program within its limits is left alone, and 0 is no limit" {
    given monitor '{"max_processes": 8, "max_memory_mb": 100, "max_cpu_s": 20, "max_disk_mb": 10}'
    expect 0 under sh -c 'head -c 1M /dev/zero | cat >small; sleep 0.1'
    given monitor '{"max_processes": 0, "max_memory_mb": 0, "max_cpu_s": 0, "max_disk_mb": 0}'
    expect 0 under sh -c 'head -c 1M /dev/zero | cat >small; sleep 0.1'
}

# The lengths vary so that the monitor's look falls at every stage of the sandbox's end.
@test "a program is not taken to pass a limit as it ends" {
    given monitor '{"max_memory_mb": 100, "max_cpu_s": 20, "max_disk_mb": 10}'
    for length in 0.0{10..34}; do
        expect 0 under sleep "$length"
        refute_said 'monitor\.'
    done
}

@test "one huge allocation passes the disk limit, and takes no space" {
    expect 159 sb --config "$(policy '{"monitor": {"max_disk_mb": 5}}')" fallocate -l 100M big
    assert_report 'any(.denials[]; .rule == "monitor.max_disk_mb")'
    assert_equal "$(stat -c %s "$(stored big)")" 0
}
