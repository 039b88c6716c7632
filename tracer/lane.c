#include "tracer/lane.h"

#include <sys/param.h>
#include <sys/resource.h>
#include <sys/wait.h>

#include "base/clock.h"
#include "policy/current.h"
#include "tracer/call.h"
#include "tracer/crew.h"
#include "tracer/handover.h"
#include "tracer/lifecycle.h"
#include "tracer/restart.h"
#include "tracer/tick.h"

enum {
    BATCH_LIMIT = 256,
    SWEEP_PERIOD = 16,
    POLL_LIMIT = 100,
};

struct report {
    pid_t tid;
    int status;
};

/* The kernel has refused a length before it took any space, so the monitor will see nothing. The
 * program may have set a lower limit for itself, though. */
static void on_file_too_long(struct lane *lane, const struct task *task)
{
    rlim_t ours = lane->sandbox->blueprint->largest_file;
    struct rlimit limit;
    if (ours && prlimit(task->ids.pid, RLIMIT_FSIZE, NULL, &limit) == 0 && limit.rlim_cur == ours)
        crew_end_for_limit(lane->crew, "monitor.max_disk_mb", "a file that is far too long");
}

static void dispatch(struct lane *lane, struct report report)
{
    enum stop stop = stop_classify(report.status);
    struct task *task = stop == STOP_GONE ? tasks_find(&lane->crew->tasks, report.tid)
                                          : lifecycle_admit(lane, report.tid);
    if (!task) {
        if (report.tid == lane->sandbox->init)
            sandbox_on_reaped(lane->sandbox, report.status);
        else if (stop == STOP_GONE && uplink_reaped(lane->crew->uplink, report.tid, report.status))
            sandbox_end(lane->sandbox, END_POLICY); /* its status tells whether that is why */
        else if (stop != STOP_GONE && !lane->crew->is_attached)
            kill(report.tid, SIGKILL); /* what cannot be named cannot be watched */
        return;
    }
    if (task->moving.is_parked && stop != STOP_GONE)
        handover_complete(task);
    if (task->is_interrupted && (stop == STOP_WAKING || stop == STOP_SYSCALL_EXIT))
        restart_on_signal(task, 0);
    task->is_interrupted = false;
    switch (stop) {
    case STOP_GONE:
        lifecycle_on_gone(lane, task, report.status);
        break;
    case STOP_SYSCALL_ENTRY:
        call_on_trap(lane, task);
        break;
    case STOP_SYSCALL_EXIT:
        call_on_stop(lane, task);
        break;
    case STOP_CLONE:
        lifecycle_on_clone(lane, task);
        break;
    case STOP_EXEC:
        lifecycle_on_exec(lane, task);
        break;
    case STOP_GROUP:
        details_on_signal(lane, task, WSTOPSIG(report.status), true);
        tracee_listen(task->ids.tid);
        break;
    case STOP_WAKING:
        call_resume(lane, task, 0);
        break;
    case STOP_SIGNAL:
        details_on_signal(lane, task, WSTOPSIG(report.status), false);
        if (WSTOPSIG(report.status) == SIGXFSZ)
            on_file_too_long(lane, task);
        restart_on_signal(task, WSTOPSIG(report.status));
        call_resume(lane, task, WSTOPSIG(report.status));
        break;
    }
}

/* A process's clock can be read until it is reaped, so with a limit on CPU time we look first. */
static pid_t wait_for_task(struct lane *lane, int *status, int flags, bool counts_cpu_time)
{
    siginfo_t next = {0};
    clockid_t clock;
    struct timespec used;
    if (!counts_cpu_time) {
        pid_t tid = 0;
        for (int i = 0; lane->leases.is_apart && !(flags & WNOHANG) && !tid && i < POLL_LIMIT; i++)
            tid = waitpid(-1, status, flags | WNOHANG);
        return tid ? tid : waitpid(-1, status, flags);
    }
    if (waitid(P_ALL, 0, &next, WEXITED | WNOWAIT | flags) < 0)
        return -1;
    if (!next.si_pid)
        return 0;
    if (next.si_code != CLD_TRAPPED && next.si_code != CLD_STOPPED &&
        clock_getcpuclockid(next.si_pid, &clock) == 0 && clock_gettime(clock, &used) == 0)
        lane->crew->cpu_time_of_dead += clock_from_timespec(used);
    return waitpid(next.si_pid, status, flags | WNOHANG);
}

/* With no task, there is only the alarm to wait for. */
static void on_no_task(struct lane *lane)
{
    if (lane->sandbox->blueprint->is_bare)
        lane->crew->is_leaving = true;
    else
        pause();
}

/* waitpid always looks at the newest task first, so one busy task could starve the rest. Now and
 * then we sweep up all that are ready, and go on doing so for as long as that finds several. */
static size_t collect(struct lane *lane, struct report *batch)
{
    bool counts_cpu_time = policy_read_begin()->max_cpu_time;
    policy_read_end();
    size_t count = 0, limit = lane->rounds_to_sweep ? 1 : MIN(lane->crew->tasks.count, BATCH_LIMIT);
    do {
        struct report report;
        report.tid = wait_for_task(lane, &report.status,
                                   __WALL | __WNOTHREAD | (count ? WNOHANG : 0), counts_cpu_time);
        if (report.tid < 0 && errno == ECHILD && !count)
            on_no_task(lane);
        if (report.tid <= 0)
            break;
        /* A later report under one id makes the earlier stale: that task was killed meanwhile. */
        size_t at = 0;
        while (at < count && batch[at].tid != report.tid)
            at++;
        if (at < count)
            memmove(&batch[at], &batch[at + 1], (--count - at) * sizeof *batch);
        batch[count++] = report;
    } while (count < limit);
    if (lane->rounds_to_sweep)
        lane->rounds_to_sweep--;
    else if (count < 2)
        lane->rounds_to_sweep = SWEEP_PERIOD;
    return count;
}

bool lane_prepare(struct lane *lane)
{
    lane->is_ready = tick_create_timer(&lane->alarm, TICK_ALARM);
    return lane->is_ready;
}

void lane_wake(struct lane *lane)
{
    if (lane->is_ready)
        tick_set(lane->alarm, 1, 200 * MICROSECOND);
}

/* Nothing but SIGKILL can end a parked task. */
static void bury(struct lane *lane, struct task *task)
{
    lifecycle_on_gone(lane, task, W_EXITCODE(0, SIGKILL));
}

void lane_bury_parked(struct lane *lane)
{
    HOLD(&lane->crew->tasks.lock);
    TASKS_FOREACH(task, &lane->crew->tasks, NULL)
        if (task->moving.is_awaited)
            bury(lane, task);
}

static void attend_to_tasks(struct lane *lane)
{
    HOLD(&lane->crew->tasks.lock);
    TASKS_FOREACH(task, &lane->crew->tasks, lane) {
        if (task->answer)
            call_on_answer(lane, task);
        else if (task->moving.is_awaited && !handover_seize(task))
            bury(lane, task);
    }
}

/* The alarm is stopped first, so that whatever is left for us from now on sets it again. */
static void attend(struct lane *lane)
{
    tick_set(lane->alarm, 0, 0);
    bool must_step = lane->crew->must_step;
    if (must_step && !lane->is_stepping)
        tasks_interrupt(&lane->crew->tasks, lane);
    lane->is_stepping = must_step;
    attend_to_tasks(lane);
    freezer_attend(lane);
}

static bool has_work(const struct lane *lane)
{
    if (lane != lane->crew->lanes[0])
        return !lane->crew->has_finished;
    return lane->sandbox->blueprint->is_bare ? !lane->crew->is_leaving && !lane->events->failure
                                             : lane->sandbox->init > 0;
}

void lane_run(struct lane *lane)
{
    policy_reader_join();
    tick_listen();
    leases_open(lane);
    details_open(lane);
    attend(lane);
    while (has_work(lane)) {
        struct report batch[BATCH_LIMIT];
        for (size_t i = 0, count = collect(lane, batch); i < count; i++)
            dispatch(lane, batch[i]);
        if (tick_has_come(TICK_CLOCK)) {
            leases_on_tick(lane);
            details_look_for_blocked(lane);
        }
        if (tick_has_come(TICK_ALARM))
            attend(lane);
        if (procfs_shortage() && !lane->events->failure)
            lane->events->failure = procfs_shortage();
        if (lane->events->failure || lane->crew->renaming.failure)
            sandbox_end(lane->sandbox, END_EXITED);
    }
    details_close(lane);
    leases_close(lane);
    policy_reader_leave();
}
