#!/usr/bin/env bats
# A policy that changes while the program runs.

load policy_helpers

setup() {
    given_file policies/live.json '{}'
}

@test "a file that is renamed over the policy is loaded, twice" {
    start_shell
    inside 0 'mkdir first'
    reload security.blocked_syscalls '["mkdir"]'
    inside 1 'mkdir second'
    reload security.allow_socket false
    inside 0 'mkdir third'
    inside 1 'privilege_ladder /dev/null /dev/null'
    finish 0
    assert_said security.blocked_syscalls security.allow_socket
    assert_report '.reloads | map([.accepted, (.changed | sort), .needs_new_run])' \
        '[[true, ["security.blocked_syscalls"], []],
          [true, ["security.allow_socket", "security.blocked_syscalls"], []]]'
    assert_report '.reloads | .[0].time_s < .[1].time_s'
}

@test "a policy that is written in place, or is behind a symlink, is loaded" {
    ln -s "$POLICY" "$SCRATCH/link.json"
    POLICY=$SCRATCH/link.json start_shell
    announced put "$POLICY" "$(setting security.blocked_syscalls '["mkdir"]')"
    wait_for grep -q security.blocked_syscalls "$STDERR"
    inside 1 'mkdir new'
    finish 0
}

@test "a reload keeps the other files, and the options" {
    put_files secret
    other=$(policy "$(setting security.blocked_syscalls '["rmdir"]')")
    start_shell --deny secret --config "$other"
    reload security.blocked_syscalls '["symlinkat"]'
    inside 1 'ln -s old new'
    inside 1 'mkdir new && rmdir new'
    inside 1 'cat secret'
    finish 0
}

@test "SIGHUP reloads, and does not reach the program" {
    start_shell
    announced kill -HUP "$RUN_PID"
    inside 0 true
    finish 0
    assert_report '.reloads | map([.accepted, .changed])' '[[true, []]]'
}

@test "SIGHUP looks for the matches of a glob again" {
    given vfs.deny '["*.pem"]'
    start_shell --share .
    put_files late.pem
    announced kill -HUP "$RUN_PID"
    inside 1 'cat late.pem'
    finish 0
}

@test "without a policy file, SIGHUP goes to the program" {
    start_idle
    kill -HUP "$RUN_PID"
    await_exit 129
}

@test "the tracer alone reloads, on a change and on SIGHUP" {
    start_tracer --config "$POLICY" "${SHELL_INSIDE[@]}"
    reload security.blocked_syscalls '["mkdir"]'
    announced kill -HUP "$RUN_PID"
    inside 1 'mkdir new'
    finish 0
}

@test "a quiet call is newly blocked for a process that is asleep" {
    start --config "$POLICY" sh -c 'echo ready; read -r line; echo written || exit 3'
    reload security.blocked_syscalls '["write"]'
    finish 3
    assert_output ready
    assert_denial write security.blocked_syscalls
}

@test "a quiet call is newly blocked for busy threads and new children, and freed again" {
    start_shell
    inside 0 'call_storm 1000000000 1 3 2>/dev/null & true'
    wait_for is_running call_storm
    reload security.blocked_syscalls '["getppid"]'
    inside 1 'wait $!'
    inside 1 'call_storm 1 1 1'
    reload security.blocked_syscalls '[]'
    inside 0 'call_storm 1 2 2'
    finish 0
}

@test "vfs.deny is added and removed under a running program" {
    put_files file directory/file
    start_shell
    inside 0 'cat file directory/file'
    reload vfs.deny '["file", "directory"]'
    inside 1 'cat file'
    inside 1 'cat /proc/self/cwd/directory/file'
    reload vfs.deny '["file"]'
    inside 0 'cat directory/file'
    inside 1 'cat file'
    reload vfs.deny '[]'
    inside 0 'cat file'
    finish 0
    assert_changes '' '' ''
}

@test "a reload names a process that is in a newly denied directory, and it reads nothing" {
    put vault/secret treasure
    start_shell
    inside 0 'cd vault'
    reload vfs.deny '["vault"]'
    wait_for grep -qw sh "$STDERR"
    send 'cat secret; exit 159'
    await_exit 159
    refute_printed treasure
}

@test "on_violation and a limit take effect at once" {
    start_shell
    reload security.blocked_syscalls '["mkdir"]' security.on_violation '"kill"'
    send 'mkdir new'
    await_exit 159

    save '{}'
    start_shell
    inside 0 'head -c 4M /dev/zero >filler'
    save "$(setting monitor.max_disk_mb 1)"
    await_exit 159
    assert_rule monitor.max_disk_mb
}

@test "a bad, empty or missing file keeps the old policy, and a good one is then loaded" {
    save "$(setting security.blocked_syscalls '["mkdir"]')"
    start_shell
    announced save '{"security": {"blocked_sycalls": []}}'
    assert_said 'live.json:1.*blocked_sycalls'
    announced save ''
    rm "$POLICY"
    announced kill -HUP "$RUN_PID"
    inside 1 'mkdir new'
    announced save '{}'
    inside 0 'mkdir new'
    finish 0
    assert_report '.reloads | map(.accepted) | [.[0], .[1], .[-1]]' '[false, false, true]'
    assert_report '.reloads[0].message | contains("blocked_sycalls")'
}

@test "a key that needs a new run says so, and the rest takes effect" {
    start_shell
    reload vfs.write '[]' security.blocked_syscalls '["mkdir"]'
    assert_said 'vfs.write.*new run|new run.*vfs.write'
    inside 0 'touch file'
    inside 1 'mkdir new'
    finish 0
    assert_report '.reloads | map([.accepted, .needs_new_run])' '[[true, ["vfs.write"]]]'
}

@test "with -q, a reload is in the report alone" {
    start -q --config "$POLICY" sh -c 'echo ready; while cd .; do sleep 0.01; done 2>/dev/null'
    save "$(setting security.blocked_syscalls '["chdir"]')"
    await_exit 0
    assert_file "$STDERR" ''
    assert_report '.reloads | length' 1
}

@test "the program's edit of the policy stays in its workspace" {
    save "$(setting security.blocked_syscalls '["mkdir"]')"
    start_shell
    inside 0 "echo {} >$POLICY"
    announced kill -HUP "$RUN_PID"
    inside 1 'mkdir new'
    finish 0
}

@test "a policy in a share is read-only inside, and is not reloaded" {
    save "$(setting security.blocked_syscalls '["mkdir"]')"
    before=$(<"$POLICY")
    start_shell --share "${POLICY%/*}"
    inside 1 "echo {} | tee $POLICY"
    inside 1 "echo {} >$POLICY.new && mv $POLICY.new $POLICY"
    inside 1 "rm -f $POLICY"
    assert_file "$POLICY" "$before"
    save '{}'
    announced kill -HUP "$RUN_PID"
    inside 1 'mkdir new'
    finish 0
}

# One policy logs the calls and the other kills for nothing. The first's list with the second's
# action would end the run.
@test "no verdict mixes two policies" {
    logging=$(setting security '{"blocked_syscalls": ["chdir", "getppid"], "on_violation": "log"}')
    killing=$(setting security '{"blocked_syscalls": [], "on_violation": "kill"}')
    start --config "$POLICY" sh -c 'call_storm 1000000000 2 2 & echo ready; cat; kill -0 $!'
    for _ in {1..25}; do
        announced save "$logging"
        announced save "$killing"
    done
    finish 0
    assert_report '.reloads | map(select(.accepted)) | length' 50
    assert_report '.denials | map(.refused) | unique' '[false]'
}
