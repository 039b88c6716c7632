#!/usr/bin/env bats
# Calls that would reach past the sandbox, or out of the tracer's sight.

load helpers

# refuses ATTEMPT ERRNO SYSCALL RULE: under either watch. attempt.c has the attempts.
refuses() {
    local watch
    for watch in security all; do
        expect 0 sb --watch $watch attempt "$1"
        assert_output "$2"
        assert_denial "$3" "$4"
        assert_said "$3.*$4"
    done
}

@test "ptrace is refused" {
    refuses ptrace EPERM ptrace sandbox.ptrace
}

@test "mount is refused" {
    refuses mount EPERM mount sandbox.mount
}

@test "new namespaces, and other ones, are refused" {
    refuses unshare EPERM unshare sandbox.namespaces
    refuses clone-namespace EPERM clone sandbox.namespaces
    refuses setns EPERM setns sandbox.namespaces
}

@test "the keyring, bpf, perf, userfaultfd and modules are refused" {
    for call in keyctl bpf perf_event_open userfaultfd init_module; do
        refuses $call EPERM $call sandbox.kernel
    done
}

@test "a vsock is refused" {
    refuses vsock EAFNOSUPPORT socket sandbox.socket_family
}

@test "CLONE_UNTRACED is refused" {
    refuses clone-untraced EPERM clone sandbox.untraced
}

@test "a seccomp listener is refused" {
    refuses listener EPERM seccomp sandbox.listener
}

@test "io_uring and clone3 seem absent, and are no cause for alarm" {
    for watch in security all; do
        for call in io_uring_setup clone3; do
            expect 0 sb --watch $watch attempt $call
            assert_output ENOSYS
            assert_report '[.verdict, .denials]' '["clean", []]'
        done
    done
}

@test "an i386 call is refused" {
    [[ $(i386_call) == ok ]] || skip 'this kernel has no i386 calls'
    expect 0 sb i386_call
    assert_output ENOSYS
    assert_report '.denials | map(.rule)' '["sandbox.architecture"]'
}

@test "an x32 call is refused" {
    expect 0 sb attempt x32
    assert_output ENOSYS
    assert_report '.denials | map(.rule)' '["sandbox.architecture"]'
}

@test "the program can gain no privileges, and root has none but over files and ids" {
    expect 0 sb setpriv --dump --dump
    assert_printed '^no_new_privs: 1$'
    refute_printed '^Permitted.*(sys_admin|sys_ptrace|sys_module|sys_rawio|net_admin|mknod)'
    ((EUID == 0)) || assert_printed '^Permitted capabilities: \[none\]$'
}
