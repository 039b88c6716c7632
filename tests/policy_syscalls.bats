#!/usr/bin/env bats
# Rules on syscalls and privileges, in JSON and in a syscalls.txt.

load policy_helpers

# The calls that privilege_ladder and the like need to get as far as main, and to print.
BASICS=(access arch_prctl brk close exit_group fstat getrandom lseek mmap mprotect munmap newfstatat
    openat pread64 prlimit64 read readlink readlinkat rseq set_robust_list set_tid_address uname
    write)

list_of() {
    jq -nc '$ARGS.positional' --args "$@"
}

@test "an allowlist refuses every other call, and starting CMD is free" {
    given security.allowed_syscalls "$(list_of "${BASICS[@]}" chdir)"
    expect 1 under call_storm 1 1 1
    assert_said 'not permitted'
    assert_denial getppid security.allowed_syscalls
    given security.allowed_syscalls "$(list_of "${BASICS[@]}" chdir 110)"
    expect 0 under call_storm 1 1 1
}

@test "a blocked call stays blocked though an allowlist has it" {
    given security.allowed_syscalls "$(list_of "${BASICS[@]}" chdir getppid)" \
        security.blocked_syscalls '["chdir"]'
    expect 1 under call_storm 1 1 1
    assert_denial chdir security.blocked_syscalls
}

@test "no allowlist opens what the sandbox refuses" {
    given security.allowed_syscalls "$(list_of "${BASICS[@]}" unshare)"
    expect 0 under attempt unshare
    assert_output EPERM
}

@test "clone3 and io_uring answer ENOSYS under an allowlist that kills" {
    given_file syscalls.txt "$(printf '%s\n' "${BASICS[@]}")"
    for call in clone3 io_uring_setup; do
        expect 0 under attempt "$call"
        assert_output ENOSYS
    done
}

@test "each class of calls is known" {
    for class in file desc network process signal ipc memory creds clock mount kernel; do
        given security.blocked_syscalls "[\"%$class\"]"
        expect 0 shadow validate-config "$POLICY"
    done
}

@test "allow_fork forbids processes, by fork or by spawn, but not threads" {
    given security.allow_fork false
    expect 0 under call_storm 1 1 4
    expect 1 under call_storm 1 2 1
    assert_denial clone security.allow_fork
    expect 1 under_python 'os.posix_spawn("/bin/true", ["true"], {})'
    assert_rule security.allow_fork
    expect 1 under_python 'import subprocess; subprocess.run("/bin/true")'
    assert_rule security.allow_fork
}

@test "allow_exec forbids execve and execveat, but lets CMD start, even a script" {
    given security.allow_exec false
    put_script script $'#!/bin/sh\necho started; /bin/echo executed'
    expect 126 under ./script
    assert_output started
    assert_denial execve security.allow_exec
    expect 1 under_python 'os.execve(os.open("/bin/true", os.O_RDONLY), ["true"], {})'
    assert_denial execveat security.allow_exec
}

@test "allow_socket forbids sockets to all descendants, but not a socketpair" {
    given security.allow_socket false
    expect 0 under_python 'import socket; socket.socketpair()'
    expect 1 under sh -c '(sh -c "privilege_ladder /dev/null output; exit"; exit)'
    assert_said 'socket: .*not permitted'
    assert_denial socket security.allow_socket
}

@test "allow_signals forbids signals to others, but not to oneself" {
    given security.allow_signals false
    expect 138 under sh -c 'kill -USR1 $$'
    expect 134 under_python 'os.abort()'
    expect 0 under sh -c 'sh -c "kill $$; kill 0"; echo survived'
    assert_output survived
    assert_denial kill security.allow_signals
    expect 1 under_python 'import signal
child = os.fork() or signal.pause()
signal.pidfd_send_signal(os.pidfd_open(child), signal.SIGTERM)'
    assert_denial pidfd_send_signal security.allow_signals
    expect 1 under_python 'import fcntl, socket
FIOSETOWN = 0x8901
fcntl.ioctl(socket.socketpair()[0], FIOSETOWN, bytes([1, 0, 0, 0]))'
    assert_denial ioctl security.allow_signals
}

@test "on_violation ask denies, as there is nobody to ask" {
    given security.blocked_syscalls '["mkdir"]' security.on_violation '"ask"'
    expect 1 under mkdir new
    assert_changes '' '' ''
}

@test "on_violation kill ends every process, for a violation by any" {
    given security.allow_socket false security.on_violation '"kill"'
    expect 159 under sh -c 'sleep 1000 & privilege_ladder /dev/null output; echo survived'
    refute_printed 'socket|survived'
    is_gone sleep
}

@test "a denial names the process, the call, the target and the rule" {
    given security.allow_exec false
    expect 126 under env /usr/bin/id
    assert_said 'execve.*/usr/bin/id.*security.allow_exec' '^(shadow-os:| ).*\benv\b'
    assert_report '.denials | map([.syscall, .target, .rule])' \
        '[["execve", "/usr/bin/id", "security.allow_exec"]]'
    assert_report '.denials[0].pid == .processes[0].pid'
}

@test "a syscalls.txt holds a static program, and a violation kills" {
    build_static static 'return argc > 1 && mkdir(argv[1], 0777);'
    given_file syscalls.txt "$(printf '%s\n' "${BASICS[@]}")"
    expect 0 under ./static
    expect 159 under ./static new
    assert_said mkdir
    assert_changes '' '' ''
    echo '83 # mkdir' >>"$POLICY"
    expect 0 under ./static new
}

@test "the tracer alone enforces a policy" {
    given security.allow_fork false security.on_violation '"kill"'
    expect 159 bounded shadow-tracer --config "$POLICY" privilege_ladder /dev/null output
    assert_output read write
}
