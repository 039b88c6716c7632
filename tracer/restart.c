#include "tracer/restart.h"

#include <signal.h>
#include <sys/syscall.h>

#include "base/clock.h"
#include "tracer/arch.h"

/* The kernel's own code for "start again, unless a handler runs". With it, we need not know what
 * the task does with the signal. */
enum {
    RESTART_UNLESS_HANDLED = 514
};

static bool stops_by_default(int signal)
{
    return signal == SIGSTOP || signal == SIGTSTP || signal == SIGTTIN || signal == SIGTTOU;
}

/* A restarted wait begins its time-out anew, so a stream of signals could keep it from ever ending.
 * One that is interrupted after its time, counted from the first restart, has timed out. */
static bool has_timed_out(struct task *task, int64_t number)
{
    int64_t timeout;
    if ((number != SYS_epoll_wait && number != SYS_epoll_pwait) ||
        !tracee_get_register(task->ids.tid, arch_registers.args[3], &timeout) || (int)timeout <= 0)
        return false;
    if (!task->restart_deadline)
        task->restart_deadline = clock_now() + (int)timeout * MILLISECOND;
    return clock_now() >= task->restart_deadline;
}

void restart_on_signal(struct task *task, int signal)
{
    pid_t tid = task->ids.tid;
    int64_t number, result;
    if (stops_by_default(signal) || signal == SIGCONT || !tracee_syscall_result(tid, &result) ||
        result != -EINTR || !tracee_get_register(tid, arch_registers.number, &number) ||
        number < 0 || number == SYS_close)
        return;
    bool timed_out = has_timed_out(task, number);
    if (timed_out)
        task->restart_deadline = 0;
    tracee_set_register(tid, arch_registers.result, timed_out ? 0 : -RESTART_UNLESS_HANDLED);
}

void restart_on_syscall(struct task *task)
{
    pid_t tid = task->ids.tid;
    int64_t number, result;
    /* At an entry, the result register holds -ENOSYS. */
    bool still_waiting = tracee_get_register(tid, arch_registers.number, &number) &&
                         (number == SYS_epoll_wait || number == SYS_epoll_pwait) &&
                         tracee_syscall_result(tid, &result) &&
                         (result == -ENOSYS || result == -EINTR);
    if (!still_waiting)
        task->restart_deadline = 0;
}
