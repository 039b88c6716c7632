#include "tracer/lifecycle.h"

#include <sys/param.h>
#include <sys/syscall.h>
#include <sys/wait.h>

#include "base/clock.h"
#include "policy/current.h"
#include "tracer/call.h"
#include "tracer/crew.h"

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
struct task *lifecycle_admit(struct lane *lane, pid_t tid)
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
void lifecycle_on_clone(struct lane *lane, struct task *task)
{
    const struct record_syscall *call = &task->capture.record.syscall;
    pid_t tid = tracee_event_task(task->ids.tid);
    struct task *child = tid < 0 ? NULL : lifecycle_admit(lane, tid);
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
void lifecycle_on_exec(struct lane *lane, struct task *leader)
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
    /* Until now /proc/self/exe was our own file, and a #! line can name that. */
    if (!lane->crew->started && !lane->sandbox->blueprint->is_bare &&
        procfs_may_run_from_our_mount(task->ids.tid)) {
        lane->crew->has_run_us = true;
        sandbox_end(lane->sandbox, END_EXITED);
        return;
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

void lifecycle_on_gone(struct lane *lane, struct task *task, int status)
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
