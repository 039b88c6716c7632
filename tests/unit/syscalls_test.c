#include "shm/syscalls.h"

#include <seccomp.h>
#include <sys/syscall.h>

#include "tests/unit/unit.h"

#define CALL(name)                                                                                 \
    {                                                                                              \
#name, SYS_##name                                                                          \
    }

TEST(numbers_agree_with_the_c_library)
{
    static const struct {
        const char *name;
        int number;
    } calls[] = {
        CALL(read),       CALL(open),       CALL(pread64),
        CALL(socket),     CALL(connect),    CALL(clone),
        CALL(execve),     CALL(ptrace),     CALL(mount),
        CALL(futex),      CALL(openat),     CALL(unshare),
        CALL(newfstatat), CALL(seccomp),    CALL(execveat),
        CALL(rseq),       CALL(clone3),     CALL(pidfd_send_signal),
        CALL(openat2),    CALL(faccessat2),
    };
    for (size_t i = 0; i < COUNT_OF(calls); i++)
        assert_int_equal(syscall_find(calls[i].name), calls[i].number);
}

/* The C library's list cannot be walked, but libseccomp keeps one that can. */
TEST(every_call_that_libseccomp_knows_has_the_same_name_here)
{
    for (int number = 0; number < SYSCALL_LIMIT; number++) {
        auto_free char *name = seccomp_syscall_resolve_num_arch(SCMP_ARCH_NATIVE, number);
        struct syscall_name ours = syscall_name(number);
        if (name)
            assert_string_equal(ours.text, name);
    }
}

TEST(names_are_unique_and_fit)
{
    for (int number = 0; number < SYSCALL_LIMIT; number++)
        if (syscall_table[number].name)
            assert_int_equal(syscall_find(syscall_name(number).text), number);
}

TEST(arguments_come_with_their_companions)
{
    for (const struct syscall_info *call = syscall_table; call < syscall_table + SYSCALL_LIMIT;
         call++) {
        for (int i = 0; i < SYSCALL_ARGS; i++) {
            enum syscall_arg next = i + 1 < SYSCALL_ARGS ? call->args[i + 1] : ARG_NONE;
            if (call->args[i] == ARG_DIRFD && next != ARG_PATH)
                fail_msg("%s: no path follows the directory", call->name);
            if (call->args[i] == ARG_SOCKADDR && next == ARG_NONE)
                fail_msg("%s: no length follows the address", call->name);
            if (call->args[i] == ARG_NONE && next != ARG_NONE)
                fail_msg("%s: a gap among the arguments", call->name);
        }
    }
}

TEST(no_call_that_the_reports_rest_on_is_quiet)
{
    for (int number = 0; number < SYSCALL_LIMIT; number++) {
        bool needed = syscall_opens(number) || syscall_executes(number) || syscall_clones(number) ||
                      number == SYS_connect || number == SYS_bind;
        if (needed && syscall_table[number].classes & CALL_QUIET)
            fail_msg("%s is quiet", syscall_table[number].name);
    }
}

TEST(any_number_can_be_described)
{
    assert_null(syscall_describe(-1)->name);
    assert_null(syscall_describe(SYSCALL_LIMIT)->name);
    struct syscall_name name = syscall_name(INT64_MIN);
    assert_string_equal(name.text, "syscall_-9223372036854775808");
}

TEST(names_and_classes_are_found_in_either_case)
{
    assert_int_equal(syscall_find("OpenAt"), SYS_openat);
    assert_int_equal(syscall_find(""), -1);
    assert_int_equal(syscall_find_class("%NETWORK"), CALL_NETWORK);
    assert_int_equal(syscall_find_class("network"), 0);
}

TEST(a_mistyped_name_gets_the_nearest)
{
    assert_string_equal(syscall_suggest("conect"), "connect");
    assert_string_equal(syscall_suggest("%netwrk"), "%network");
}

TEST(arguments_are_found_by_kind)
{
    assert_int_equal(syscall_find_arg(SYS_renameat, ARG_PATH), 1);
    assert_int_equal(syscall_find_arg(SYS_sendto, ARG_SOCKADDR), 4);
    assert_int_equal(syscall_find_arg(SYS_getpid, ARG_PATH), -1);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(numbers_agree_with_the_c_library),
        cmocka_unit_test(every_call_that_libseccomp_knows_has_the_same_name_here),
        cmocka_unit_test(names_are_unique_and_fit),
        cmocka_unit_test(arguments_come_with_their_companions),
        cmocka_unit_test(no_call_that_the_reports_rest_on_is_quiet),
        cmocka_unit_test(any_number_can_be_described),
        cmocka_unit_test(names_and_classes_are_found_in_either_case),
        cmocka_unit_test(a_mistyped_name_gets_the_nearest),
        cmocka_unit_test(arguments_are_found_by_kind),
    };
    return cmocka_run_group_tests_name("syscalls", tests, NULL, NULL);
}
