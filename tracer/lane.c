#include "tracer/lane.h"

#include <sys/param.h>
#include <sys/resource.h>
#include <sys/wait.h>

#include "base/clock.h"
#include "policy/current.h"
#include "tracer/call.h"

#include "tracer/restart.h"

enum {
    BATCH_LIMIT = 256
};

struct report {
    pid_t tid;
    int status;
};

void lane_end_for_limit(struct lane *lane, const char *rule, const char *amount)
{
    struct record record = {RECORD_LIMIT, .limit = {bytes_of(rule), bytes_of(amount)}};
    if (sandbox_end(lane->sandbox, END_POLICY))
        events_send(lane->events, &record, clock_now());
}

static void check_process_limit(struct lane *lane)
{
    enum {
        THREADS_PER_PROCESS = 8
    };
    size_t limit = policy_read_begin()->max_processes;
    policy_read_end();
    if (limit && lane->tasks.process_count > limit)
        lane_end_for_limit(lane, "monitor.max_processes", "too many processes");
    else if (limit && lane->tasks.count > THREADS_PER_PROCESS * MAX(limit, 16))
        lane_end_for_limit(lane, "monitor.max_processes", "too many threads");
}

/* A child's first stop can come before its parent's clone event, or after the parent has exited, so
 * whichever of the two we see first brings the child in. */
struct task *lane_admit(struct lane *lane, pid_t tid)
{
    struct task *task = tasks_find(&lane->tasks, tid);
    struct task_ids ids;
    pid_t parent_pid;
    if (task || !procfs_identify(tid, &ids, &parent_pid))
        return task;
    bool is_bare = lane->sandbox->blueprint->is_bare;
    if (is_bare)
        ids = (struct task_ids){ids.tid, ids.pid, ids.tid, ids.pid};
    if (ids.tid == ids.pid) {
        const struct task *parent = tasks_find(&lane->tasks, parent_pid);
        struct record record = {RECORD_SPAWN,
                                .spawn = {ids.inner_pid, parent ? parent->ids.inner_pid : 1, tid}};
        events_send(lane->events, &record, clock_now());
    }
    task = tasks_add(&lane->tasks, &ids);
    details_on_thread(lane, task, false, 0);
    if (!is_bare)
        check_process_limit(lane);
    return task;
}

/* The event tells us the result, which saves the stop at the call's exit. */
static void on_clone(struct lane *lane, struct task *task)
{
    pid_t tid = tracee_event_task(task->ids.tid);
    const struct task *child = tid < 0 ? NULL : lane_admit(lane, tid);
    if (child && task->in_syscall)
        call_finish(lane, task, child->ids.inner_tid);
    call_resume(lane, task, 0);
}

static void remove_task(struct lane *lane, struct task *task)
{
    arguments_forget(&lane->details.arguments, task->ids.tid);
    lease_forget(&lane->leases, task);
    procfs_forget(&lane->procfs, task->ids.tid);
    tasks_remove(&lane->tasks, task);
}

/* The event comes under the leader's id, whichever thread called exec. The old leader is gone
 * without an exit of its own. */
static void on_exec(struct lane *lane, struct task *leader)
{
    struct task *task = tasks_find(&lane->tasks, tracee_event_task(leader->ids.tid));
    if (task && task != leader) {
        call_abandon(lane, leader);
        details_on_thread(lane, task, true, 0);
        remove_task(lane, leader);
        procfs_forget(&lane->procfs, task->ids.tid);
        tasks_promote(&lane->tasks, task);
    } else {
        task = leader;
    }
    lane->started = true;
    if (task->in_syscall)
        call_finish(lane, task, 0);
    arguments_forget(&lane->details.arguments, task->ids.pid);
    executed_report(&lane->executed, lane->events, &lane->procfs, &task->ids);
    call_resume(lane, task, 0);
}

static void on_gone(struct lane *lane, struct task *task, int status)
{
    struct task_ids ids = task->ids;
    call_abandon(lane, task);
    if (lane->started)
        details_on_thread(lane, task, true, status);
    remove_task(lane, task);
    if (ids.tid != ids.pid)
        return;
    /* A leader is reported after all its threads, so this is the end of the process. */
    bool ended_by_us = WIFSIGNALED(status) && WTERMSIG(status) == SIGKILL &&
                       !lane->sandbox->blueprint->is_bare &&
                       (lane->first_has_exited || lane->sandbox->end_reason != END_EXITED);
    struct record record = {RECORD_EXIT, .exit = {ids.inner_pid, status, ended_by_us}};
    events_send(lane->events, &record, clock_now());
    if (ids.pid == lane->sandbox->first && !lane->first_has_exited) {
        lane->first_has_exited = true;
        lane->first_status = status;
        if (!lane->is_leaving)
            lane->end_reason = lane->sandbox->end_reason;
    } else {
        lane->stragglers += ended_by_us;
    }
}

/* The kernel has refused a length before it took any space, so the monitor will see nothing. The
 * program may have set a lower limit for itself, though. */
static void on_file_too_long(struct lane *lane, const struct task *task)
{
    rlim_t ours = lane->sandbox->blueprint->largest_file;
    struct rlimit limit;
    if (ours && prlimit(task->ids.pid, RLIMIT_FSIZE, NULL, &limit) == 0 && limit.rlim_cur == ours)
        lane_end_for_limit(lane, "monitor.max_disk_mb", "a file that is far too long");
}

static void dispatch(struct lane *lane, struct report report)
{
    enum stop stop = stop_classify(report.status);
    struct task *task =
        stop == STOP_GONE ? tasks_find(&lane->tasks, report.tid) : lane_admit(lane, report.tid);
    if (!task) {
        if (report.tid == lane->sandbox->init)
            lane->sandbox->init = -1;
        else if (stop == STOP_GONE && uplink_reaped(lane->uplink, report.tid, report.status))
            sandbox_end(lane->sandbox, END_POLICY); /* its status tells whether that is why */
        else if (stop != STOP_GONE && !lane->is_attached)
            kill(report.tid, SIGKILL); /* what cannot be named cannot be watched */
        return;
    }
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
    if (!counts_cpu_time)
        return waitpid(-1, status, flags);
    if (waitid(P_ALL, 0, &next, WEXITED | WNOWAIT | flags) < 0 || !next.si_pid)
        return -1;
    if (next.si_code != CLD_TRAPPED && next.si_code != CLD_STOPPED &&
        clock_getcpuclockid(next.si_pid, &clock) == 0 && clock_gettime(clock, &used) == 0)
        lane->cpu_time_of_dead += clock_from_timespec(used);
    return waitpid(next.si_pid, status, flags | WNOHANG);
}

/* waitpid always looks at the newest task first, so one busy task could starve the rest. Taking all
 * that are ready gives each its turn. */
static size_t collect(struct lane *lane, struct report *batch)
{
    bool counts_cpu_time = policy_read_begin()->max_cpu_time;
    policy_read_end();
    size_t count = 0;
    do {
        struct report report;
        report.tid =
            wait_for_task(lane, &report.status, __WALL | (count ? WNOHANG : 0), counts_cpu_time);
        lane->is_leaving |= report.tid < 0 && errno == ECHILD && lane->sandbox->blueprint->is_bare;
        if (report.tid <= 0)
            break;
        /* A later report under one id makes the earlier stale: that task was killed meanwhile. */
        size_t at = 0;
        while (at < count && batch[at].tid != report.tid)
            at++;
        if (at < count)
            memmove(&batch[at], &batch[at + 1], (--count - at) * sizeof *batch);
        batch[count++] = report;
    } while (count < BATCH_LIMIT && count < lane->tasks.count);
    return count;
}

void lane_open(struct lane *lane, struct sandbox *sandbox, struct uplink *uplink,
               struct events *events)
{
    const struct blueprint *blueprint = sandbox->blueprint;
    *lane = (struct lane){
        sandbox,
        uplink,
        events,
        .renaming = {sandbox, &lane->tasks, &lane->procfs},
        .freezer = {-1, pthread_self()},
        .enforcer = {&blueprint->grants, &lane->procfs},
        .details = {blueprint->wants_details,
                    {&lane->procfs, blueprint->tracing.string_limit, blueprint->sees_every_call}}};
}

int lane_seize_first(struct lane *lane, struct error *error)
{
    procfs_open(&lane->procfs, lane->sandbox->first);
    int result = tracee_seize(lane->sandbox->first, true);
    if (result == -EPERM)
        return error_set(error, "ptrace is not permitted: shadow-os is itself being traced, or "
                                "kernel.yama.ptrace_scope is 3, or a container forbids it");
    return result < 0 ? error_code(error, result, "cannot trace the program") : 0;
}

int lane_exit_status(const struct lane *lane)
{
    if (lane->end_reason == END_TIMEOUT)
        return STATUS_TIMEOUT;
    if (lane->end_reason == END_POLICY)
        return STATUS_POLICY;
    return WIFEXITED(lane->first_status) ? WEXITSTATUS(lane->first_status)
                                         : STATUS_SIGNAL_BASE + WTERMSIG(lane->first_status);
}

void lane_wake(struct lane *lane)
{
    pthread_kill(lane->freezer.lane, SIGNAL_TICK);
}

void lane_follow_policy(struct lane *lane, const struct policy *policy)
{
    bool must_step = false;
    for (int number = 0; number < SYSCALL_LIMIT; number++)
        must_step |= !lane->sandbox->trapped.has[number] && syscall_table[number].name &&
                     ruling_may_object(policy, number);
    lane->must_step = must_step;
    /* The signal can come just before the lane begins to wait. */
    while (must_step && !lane->is_stepping && !lane->has_finished) {
        lane_wake(lane);
        usleep(200);
    }
}

static void follow_stepping(struct lane *lane)
{
    bool must_step = lane->must_step;
    if (must_step == lane->is_stepping)
        return;
    if (must_step)
        tasks_interrupt(&lane->tasks);
    lane->is_stepping = must_step;
}

void lane_run(struct lane *lane)
{
    policy_reader_join();
    tick_listen();
    leases_open(&lane->leases, &lane->procfs, !lane->is_attached);
    details_open(lane);
    while (lane->sandbox->blueprint->is_bare ? !lane->is_leaving && !lane->events->failure
                                             : lane->sandbox->init > 0) {
        struct report batch[BATCH_LIMIT];
        for (size_t i = 0, count = collect(lane, batch); i < count; i++)
            dispatch(lane, batch[i]);
        leases_check_tick(&lane->leases);
        follow_stepping(lane);
        details_look_for_blocked(lane);
        questions_take_answers(lane);
        if (lane->freezer.is_wanted) {
            renaming_flush(&lane->renaming);
            freezer_hold(&lane->freezer, &lane->tasks);
        }
        if (lane->events->failure || lane->renaming.failure)
            sandbox_end(lane->sandbox, END_EXITED);
    }

    free(lane->write_buffer);
    details_close(lane);
    leases_close(&lane->leases);
    renaming_close(&lane->renaming);
    procfs_close(&lane->procfs);
    policy_reader_leave();
}
