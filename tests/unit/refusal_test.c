#include "tracer/refusal.h"

#include <linux/sched.h>
#include <linux/seccomp.h>
#include <signal.h>
#include <sys/socket.h>
#include <sys/syscall.h>

#include "tests/unit/unit.h"

#define CALL(number, ...) (&(struct syscall_entry){number, {__VA_ARGS__}})

#define assert_allowed(entry) assert_int_equal(refusal_check(entry).error, 0)

static void assert_refused(const struct syscall_entry *entry, int error, const char *rule)
{
    struct refusal refusal = refusal_check(entry);
    assert_int_equal(refusal.error, error);
    assert_string_equal(refusal.rule ? refusal.rule : "none", rule ? rule : "none");
}

TEST(ordinary_calls_go_ahead)
{
    assert_allowed(CALL(SYS_openat, -1, -1, -1));
    assert_allowed(CALL(SYS_clone, SIGCHLD));
    assert_allowed(CALL(SYS_clone, CLONE_VM | CLONE_THREAD | CLONE_SIGHAND | CLONE_SETTLS));
    assert_allowed(CALL(SYS_unshare, CLONE_FILES));
    assert_allowed(CALL(SYS_seccomp, SECCOMP_SET_MODE_FILTER, SECCOMP_FILTER_FLAG_TSYNC));
}

TEST(nothing_may_hide_from_the_tracer)
{
    assert_refused(CALL(SYS_ptrace, 0), EPERM, "sandbox.ptrace");
    assert_refused(CALL(SYS_clone, CLONE_UNTRACED | SIGCHLD), EPERM, "sandbox.untraced");
    assert_refused(CALL(SYS_seccomp, SECCOMP_SET_MODE_FILTER, SECCOMP_FILTER_FLAG_NEW_LISTENER),
                   EPERM, "sandbox.listener");
    assert_refused(&(struct syscall_entry){SYS_read, .foreign = true}, ENOSYS,
                   "sandbox.architecture");
}

TEST(no_namespace_is_made_or_entered)
{
    static const int kinds[] = {CLONE_NEWNS,   CLONE_NEWCGROUP, CLONE_NEWUTS, CLONE_NEWIPC,
                                CLONE_NEWUSER, CLONE_NEWPID,    CLONE_NEWNET};
    for (size_t i = 0; i < COUNT_OF(kinds); i++) {
        assert_refused(CALL(SYS_clone, kinds[i] | SIGCHLD), EPERM, "sandbox.namespaces");
        assert_refused(CALL(SYS_unshare, kinds[i]), EPERM, "sandbox.namespaces");
    }
    assert_refused(CALL(SYS_unshare, CLONE_NEWTIME), EPERM, "sandbox.namespaces");
    assert_refused(CALL(SYS_setns, 3), EPERM, "sandbox.namespaces");
}

TEST(mounts_and_the_shared_kernel_are_out_of_reach)
{
    static const int mounts[] = {SYS_mount, SYS_umount2, SYS_pivot_root, SYS_move_mount,
                                 SYS_fsopen};
    static const int kernel[] = {
        SYS_bpf,         SYS_keyctl,      SYS_add_key,     SYS_perf_event_open,
        SYS_userfaultfd, SYS_init_module, SYS_finit_module};
    for (size_t i = 0; i < COUNT_OF(mounts); i++)
        assert_refused(CALL(mounts[i], 0), EPERM, "sandbox.mount");
    for (size_t i = 0; i < COUNT_OF(kernel); i++)
        assert_refused(CALL(kernel[i], 0), EPERM, "sandbox.kernel");
}

TEST(only_socket_families_that_a_namespace_covers_are_allowed)
{
    assert_allowed(CALL(SYS_socket, AF_INET6));
    assert_allowed(CALL(SYS_socketpair, AF_UNIX));
    assert_refused(CALL(SYS_socket, AF_VSOCK), EAFNOSUPPORT, "sandbox.socket_family");
    assert_refused(CALL(SYS_socketpair, AF_TIPC), EAFNOSUPPORT, "sandbox.socket_family");
    /* The kernel reads only the lower half of the register. */
    assert_refused(CALL(SYS_socket, (int64_t)AF_INET << 32 | AF_VSOCK), EAFNOSUPPORT,
                   "sandbox.socket_family");
}

TEST(opaque_and_unknown_calls_seem_absent_and_break_no_rule)
{
    static const int absent[] = {
        SYS_clone3, SYS_io_uring_setup, SYS_io_uring_enter, SYS_io_uring_register,
        -1,         SYSCALL_LIMIT - 1,  SYSCALL_LIMIT};
    for (size_t i = 0; i < COUNT_OF(absent); i++)
        assert_refused(CALL(absent[i], 0), ENOSYS, NULL);
}

/* A quiet call passes the filter without a stop, so nothing would refuse it. */
TEST(no_call_that_can_be_refused_is_quiet)
{
    for (int number = 0; number < SYSCALL_LIMIT; number++)
        if (syscall_table[number].classes & CALL_QUIET &&
            refusal_check(CALL(number, -1, -1, -1, -1, -1, -1)).error)
            fail_msg("%s is quiet", syscall_table[number].name);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(ordinary_calls_go_ahead),
        cmocka_unit_test(nothing_may_hide_from_the_tracer),
        cmocka_unit_test(no_namespace_is_made_or_entered),
        cmocka_unit_test(mounts_and_the_shared_kernel_are_out_of_reach),
        cmocka_unit_test(only_socket_families_that_a_namespace_covers_are_allowed),
        cmocka_unit_test(opaque_and_unknown_calls_seem_absent_and_break_no_rule),
        cmocka_unit_test(no_call_that_can_be_refused_is_quiet),
    };
    return cmocka_run_group_tests_name("refusal", tests, NULL, NULL);
}
