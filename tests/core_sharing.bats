#!/usr/bin/env bats
# The tracer pins a busy task to its own core, and the program never sees that.

load helpers

setup() {
    (($(nproc) > 1)) || skip 'there is only one core'
}

is_pinned() {
    [[ $(status_field "$(pid_of "$1")" Cpus_allowed_list) =~ ^[0-9]+$ ]]
}

@test "seen from outside, a storm is pinned" {
    start sh -c 'echo ready; exec call_storm 100000000 1 1'
    wait_for is_pinned call_storm
}

@test "a task that goes quiet gets its cores back" {
    start perl -e 'chdir "." for 1..5000; $| = 1; print "ready\n"; <STDIN>'
    wait_for not is_pinned perl
    finish 0
}

@test "sched_getaffinity gives the whole mask after a storm" {
    same_inside 0 cpu_mask own
}

@test "/proc/self/status gives the whole mask after a storm" {
    same_inside 0 cpu_mask status
}

@test "a child and a thread inherit the whole mask after a storm" {
    same_inside 0 cpu_mask child
    same_inside 0 cpu_mask thread
}

@test "a mask that the program sets is kept" {
    same_inside 0 cpu_mask narrowed
}

@test "nproc and taskset say what they say outside, under a narrow mask too" {
    script='for i in $(seq 500); do : </dev/null; done; nproc; taskset -cp $$ | cut -d: -f2'
    same_inside 0 bash -c "$script"
    taskset -cp "$(status_field $$ Cpus_allowed_list | grep -oE '[0-9]+$')" $$
    same_inside 0 bash -c "$script"
}
