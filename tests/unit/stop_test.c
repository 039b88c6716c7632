#include "tracer/tracee.h"

#include <signal.h>
#include <sys/ptrace.h>
#include <sys/wait.h>

#include "tests/unit/unit.h"

static enum stop classify_event(int event, int signal)
{
    return stop_classify(event << 16 | W_STOPCODE(signal));
}

TEST(an_exit_or_a_fatal_signal_is_the_end)
{
    assert_int_equal(stop_classify(W_EXITCODE(0, 0)), STOP_GONE);
    assert_int_equal(stop_classify(W_EXITCODE(SIGTRAP | 0x80, 0)), STOP_GONE);
    assert_int_equal(stop_classify(W_EXITCODE(0, SIGTRAP) | WCOREFLAG), STOP_GONE);
}

TEST(a_call_enters_by_seccomp_and_leaves_by_a_marked_trap)
{
    assert_int_equal(classify_event(PTRACE_EVENT_SECCOMP, SIGTRAP), STOP_SYSCALL_ENTRY);
    assert_int_equal(classify_event(0, SIGTRAP | 0x80), STOP_SYSCALL_EXIT);
}

TEST(new_tasks_and_new_programs_have_their_own_stops)
{
    assert_int_equal(classify_event(PTRACE_EVENT_CLONE, SIGTRAP), STOP_CLONE);
    assert_int_equal(classify_event(PTRACE_EVENT_FORK, SIGTRAP), STOP_CLONE);
    assert_int_equal(classify_event(PTRACE_EVENT_VFORK, SIGTRAP), STOP_CLONE);
    assert_int_equal(classify_event(PTRACE_EVENT_EXEC, SIGTRAP), STOP_EXEC);
}

TEST(the_signal_tells_a_group_stop_from_a_waking)
{
    static const int stopping[] = {SIGSTOP, SIGTSTP, SIGTTIN, SIGTTOU};
    for (size_t i = 0; i < COUNT_OF(stopping); i++)
        assert_int_equal(classify_event(PTRACE_EVENT_STOP, stopping[i]), STOP_GROUP);
    assert_int_equal(classify_event(PTRACE_EVENT_STOP, SIGTRAP), STOP_WAKING);
}

TEST(every_signal_without_an_event_is_the_programs_even_sigtrap)
{
    for (int signal = 1; signal < NSIG; signal++)
        assert_int_equal(classify_event(0, signal), STOP_SIGNAL);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_exit_or_a_fatal_signal_is_the_end),
        cmocka_unit_test(a_call_enters_by_seccomp_and_leaves_by_a_marked_trap),
        cmocka_unit_test(new_tasks_and_new_programs_have_their_own_stops),
        cmocka_unit_test(the_signal_tells_a_group_stop_from_a_waking),
        cmocka_unit_test(every_signal_without_an_event_is_the_programs_even_sigtrap),
    };
    return cmocka_run_group_tests_name("stop", tests, NULL, NULL);
}
