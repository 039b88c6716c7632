#include "tracer/lane.h"

#include <sys/param.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <sys/wait.h>

#include "base/clock.h"
#include "policy/current.h"
#include "tracer/call.h"
#include "tracer/crew.h"
#include "tracer/handover.h"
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

static void check_process_limit(struct lane *lane)
{
    enum {
        THREADS_PER_PROCESS = 8
    };
    size_t limit = policy_read_begin()->max_processes;
    policy_read_end();
    if (limit && lane->crew->tasks.process_count > limit)
        crew_end_for_limit(lane->crew, "monitor.max_processes", "too many processes");
    else if (limit && lane->crew->tasks.count > THREADS_PER_PROCESS * MAX(limit, 16))
        crew_end_for_limit(lane->crew, "monitor.max_processes", "too many threads");
}

static pid_t inner_pid_of(struct lane *lane, pid_t pid)
{
    HOLD(&lane->crew->tasks.lock);
    const struct task *task = tasks_find(&lane->crew->tasks, pid);
    return task ? task->ids.inner_pid : 1;
}

/* A child's first stop can come before its parent's clone event, or after the parent has exited, so
 * whichever of the two we see first brings the child in. */
struct task *lane_admit(struct lane *lane, pid_t tid)
{
    struct task *task = tasks_find(&lane->crew->tasks, tid);
    struct task_ids ids;
    pid_t parent_pid;
    if (task || !procfs_identify(tid, &ids, &parent_pid))
        return task;
    bool is_bare = lane->sandbox->blueprint->is_bare;
    if (is_bare)
        ids = (struct task_ids){ids.tid, ids.pid, ids.tid, ids.pid};
    if (ids.tid == ids.pid) {
        struct record record = {RECORD_SPAWN,
                                .spawn = {ids.inner_pid, inner_pid_of(lane, parent_pid), tid}};
        events_send(lane->events, &record, clock_now());
    }
    task = tasks_add(&lane->crew->tasks, lane, &ids);
    details_on_thread(lane, task, false, 0);
    if (!is_bare)
        check_process_limit(lane);
    return task;
}

/* The event tells us the result, which saves the stop at the call's exit. Until then the child must
 * stay on this lane; so must processes that share descriptors, since the lane remembers those. */
static void on_clone(struct lane *lane, struct task *task)
{
    const struct record_syscall *call = &task->capture.record.syscall;
    pid_t tid = tracee_event_task(task->ids.tid);
    struct task *child = tid < 0 ? NULL : lane_admit(lane, tid);
    if (child && child->ids.tid == child->ids.pid) {
        bool shares = call->number == SYS_clone && (call->args[0] & (CLONE_FILES | CLONE_FS));
        child->moving.is_allowed = !shares;
        task->moving.is_allowed &= !shares;
    }
    if (child && task->in_syscall)
        call_finish(lane, task, child->ids.inner_tid);
    call_resume(lane, task, 0);
}

static void remove_task(struct lane *lane, struct task *task)
{
    arguments_forget(&lane->details.arguments, task->ids.tid);
    lease_stop_looking(lane, task);
    procfs_forget(&lane->procfs, task->ids.tid);
    tasks_remove(&lane->crew->tasks, task);
}

/* The event comes under the leader's id, whichever thread called exec. The old leader is gone
 * without an exit of its own. */
static void on_exec(struct lane *lane, struct task *leader)
{
    struct task *task = tasks_find(&lane->crew->tasks, tracee_event_task(leader->ids.tid));
    if (task && task != leader) {
        call_abandon(lane, leader);
        details_on_thread(lane, task, true, 0);
        remove_task(lane, leader);
        procfs_forget(&lane->procfs, task->ids.tid);
        task->moving.is_allowed = true;
        tasks_promote(&lane->crew->tasks, task);
    } else {
        task = leader;
    }
    if (!lane->crew->started)
        lane->crew->started = task->moving.is_allowed = true;
    if (task->in_syscall)
        call_finish(lane, task, 0);
    arguments_forget(&lane->details.arguments, task->ids.pid);
    executed_report(&lane->executed, lane->events, &lane->procfs, &task->ids);
    call_resume(lane, task, 0);
}

/* The lane that had it may not have got as far as saying so. */
static bool is_first_gone(const struct lane *lane)
{
    return lane->crew->first_has_exited || (kill(lane->sandbox->first, 0) < 0 && errno == ESRCH);
}

static void on_gone(struct lane *lane, struct task *task, int status)
{
    struct task_ids ids = task->ids;
    call_abandon(lane, task);
    if (lane->crew->started)
        details_on_thread(lane, task, true, status);
    remove_task(lane, task);
    if (ids.tid != ids.pid)
        return;
    /* A leader is reported after all its threads, so this is the end of the process. */
    bool ended_by_us = WIFSIGNALED(status) && WTERMSIG(status) == SIGKILL &&
                       !lane->sandbox->blueprint->is_bare &&
                       (lane->sandbox->end_reason != END_EXITED ||
                        (ids.pid != lane->sandbox->first && is_first_gone(lane)));
    struct record record = {RECORD_EXIT, .exit = {ids.inner_pid, status, ended_by_us}};
    events_send(lane->events, &record, clock_now());
    if (ids.pid == lane->sandbox->first && !lane->crew->first_has_exited) {
        lane->crew->first_has_exited = true;
        lane->crew->first_status = status;
        if (!lane->crew->is_leaving)
            lane->crew->end_reason = lane->sandbox->end_reason;
    } else {
        lane->crew->stragglers += ended_by_us;
    }
}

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
                                          : lane_admit(lane, report.tid);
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
        on_gone(lane, task, report.status);
        break;
    case STOP_SYSCALL_ENTRY:
        call_on_trap(lane, task);
        break;
    case STOP_SYSCALL_EXIT:
        call_on_stop(lane, task);
        break;
    case STOP_CLONE:
        on_clone(lane, task);
        break;
    case STOP_EXEC:
        on_exec(lane, task);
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
    on_gone(lane, task, W_EXITCODE(0, SIGKILL));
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
