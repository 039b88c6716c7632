#include "tracer/call.h"

#include <sys/syscall.h>

#include "base/clock.h"
#include "policy/current.h"
#include "shm/control.h"
#include "tracer/arch.h"
#include "tracer/handover.h"
#include "tracer/linking.h"
#include "tracer/owners.h"
#include "tracer/restart.h"
#include "tracer/writes.h"

/* Once the run is being ended, a task stays where it is: it must not get to do one more thing. */
void call_resume(const struct lane *lane, const struct task *task, int signal)
{
    if (lane->sandbox->end_reason == END_EXITED && !task->is_asking)
        tracee_resume(task->ids.tid,
                      task->in_syscall || restart_is_following(task) ||
                          sockets_are_followed(&task->sockets) || lane->is_stepping,
                      signal);
}

static void send_call(struct lane *lane, struct task *task)
{
    task->in_syscall = false;
    details_on_exit(lane, task);
    events_send(lane->events, &task->capture.record, task->entered_at);
}

void call_finish(struct lane *lane, struct task *task, int64_t result)
{
    capture_result(&task->capture, &lane->procfs, &task->ids, result);
    lease_on_result(lane, task);
    send_call(lane, task);
}

static void refuse(struct lane *lane, struct task *task, struct ruling ruling)
{
    tracee_skip_syscall(task->ids.tid, -ruling.error);
    task->capture.record.syscall.flags |= SYSCALL_REFUSED;
    if (ruling.action == ACTION_KILL)
        sandbox_end(lane->sandbox, END_POLICY);
    if (ruling.action == ACTION_TRAP)
        tgkill(task->ids.pid, task->ids.tid, SIGSYS);
    call_finish(lane, task, -ruling.error);
}

static void let_through(struct lane *lane, const struct task *task)
{
    const struct record_syscall *call = &task->capture.record.syscall;
    if (task->in_syscall && call->number == SYS_socket && (int)call->args[0] != AF_UNIX &&
        !lane->crew->uplink->is_connected && uplink_connect(lane->crew->uplink) < 0)
        sandbox_end(lane->sandbox, END_POLICY);
}

static struct ruling judge(struct lane *lane, const struct policy *policy, struct task *task,
                           const struct syscall_entry *entry)
{
    struct ruling ruling = enforce_at_entry(&lane->enforcer, policy, task, entry);
    if (!ruling.rule &&
        linking_would_alarm_git(task, &lane->procfs, lane->sandbox->blueprint->layout.root))
        return (struct ruling){"", ACTION_DENY, EOPNOTSUPP};
    return ruling;
}

/* One read section, so that no verdict mixes two policies. Returns whether the call is refused. */
static bool begin_call(struct lane *lane, struct task *task, const struct syscall_entry *entry,
                       bool only_if_forbidden)
{
    const struct policy *policy = policy_read_begin();
    struct ruling ruling = {0};
    const struct blueprint *blueprint = lane->sandbox->blueprint;
    task->in_syscall = !only_if_forbidden ||
                       (blueprint->wants_details && blueprint->tracing.chosen.is_given &&
                        tracing_chooses(&blueprint->tracing, entry->number)) ||
                       policy->watch == WATCH_ALL || ruling_may_object(policy, entry->number);
    task->entered_at = clock_now();
    if (task->in_syscall) {
        capture_entry(&task->capture, &lane->procfs, &task->ids, entry,
                      policy->watch == WATCH_ALL || blueprint->wants_details ||
                          !denied_is_empty(&policy->denied));
        details_on_entry(lane, task);
        if (lane->crew->started && !blueprint->is_bare)
            ruling = judge(lane, policy, task, entry);
        lease_on_entry(lane, task, task->entered_at);
    }
    policy_read_end();
    bool is_refused = ruling.rule && ruling.action != ACTION_LOG;
    if (is_refused && ruling.is_askable && lane->crew->questions.is_allowed[entry->number]) {
        task->capture.record.syscall.rule = (struct bytes){0};
        is_refused = false;
    }
    if (!is_refused)
        let_through(lane, task);
    else if (!ruling.is_askable || !questions_ask(lane, task, ruling))
        refuse(lane, task, ruling);
    return is_refused;
}

void call_on_answer(struct lane *lane, struct task *task)
{
    bool is_allowed = task->answer != CONTROL_DENY;
    task->answer = task->is_asking = 0;
    task->is_skipping &= !is_allowed;
    if (is_allowed) {
        task->capture.record.syscall.rule = (struct bytes){0};
        let_through(lane, task);
    } else {
        refuse(lane, task, (struct ruling){.error = EPERM});
    }
    call_resume(lane, task, 0);
}

static bool is_plain_write(const struct syscall_entry *entry)
{
    return (syscall_describe(entry->number)->classes & CALL_QUIET) ||
           (entry->number == SYS_sendto && !entry->args[4]);
}

void call_on_trap(struct lane *lane, struct task *task)
{
    struct syscall_entry entry;
    if (!tracee_syscall_entry(task->ids.tid, &entry) || handover_offer(lane, task, &entry))
        return;
    /* Without a filter of ours, this stop is for one of the program's own. */
    if (lane->is_stepping && lane->sandbox->blueprint->is_bare) {
        call_resume(lane, task, 0);
        return;
    }
    /* A call that we have skipped still goes through the filter, as number -1. */
    bool was_skipped = task->is_skipping && entry.number == -1;
    task->is_skipping = false;
    bool is_followed = lane->crew->started && !entry.foreign && syscall_sends(entry.number) &&
                       blueprint_has_decoys(lane->sandbox->blueprint);
    if (is_followed)
        writes_copy(lane, task, &entry);
    if (!was_skipped && (lane->crew->started || syscall_executes(entry.number)))
        begin_call(lane, task, &entry, is_followed && is_plain_write(&entry));
    call_resume(lane, task, 0);
}

/* The sandbox must not show in a result, as far as we can help it. */
static void on_result(struct lane *lane, struct task *task, int64_t result)
{
    struct record_syscall *call = &task->capture.record.syscall;
    bool is_bare = lane->sandbox->blueprint->is_bare;
    if (!is_bare && syscall_renames(call->number) &&
        renaming_on_result(&lane->crew->renaming, task, result)) {
        task->in_syscall = false;
        tracee_repeat_syscall(task->ids.tid, call->number);
        return;
    }
    capture_result(&task->capture, &lane->procfs, &task->ids,
                   is_bare ? result : owners_result(call, result));
    struct ruling ruling = enforce_at_exit(&lane->enforcer, policy_read_begin(), task);
    policy_read_end();
    if (ruling.rule)
        call->result = -ruling.error;
    if (ruling.rule && ruling.action == ACTION_KILL)
        sandbox_end(lane->sandbox, END_POLICY);
    if (call->result != result)
        tracee_set_register(task->ids.tid, arch_registers.result, call->result);
    lease_on_result(lane, task);
    sockets_describe(lane, task);
    send_call(lane, task);
    sockets_on_result(lane, task);
}

static void on_entry(struct lane *lane, struct task *task, const struct syscall_entry *entry)
{
    if (sockets_are_followed(&task->sockets))
        sockets_on_entry(lane, task, entry);
    if (!lane->is_stepping || (!lane->crew->started && !syscall_executes(entry->number)))
        return;
    if (lane->sandbox->blueprint->is_bare ||
        (!entry->foreign && syscall_describe(entry->number)->name &&
         !lane->sandbox->trapped.has[entry->number]))
        task->is_skipping = begin_call(lane, task, entry, true);
}

/* While we step, this kind of stop also comes on the way into each call, before the filter's. */
void call_on_stop(struct lane *lane, struct task *task)
{
    struct syscall_entry entry;
    int64_t result;
    if (restart_is_following(task))
        restart_on_syscall(task);
    if (task->in_syscall && tracee_syscall_result(task->ids.tid, &result))
        on_result(lane, task, result);
    else if (tracee_syscall_entry(task->ids.tid, &entry))
        on_entry(lane, task, &entry);
    call_resume(lane, task, 0);
}

void call_abandon(struct lane *lane, struct task *task)
{
    if (!task->in_syscall)
        return;
    task->capture.record.syscall.flags |= SYSCALL_UNFINISHED;
    send_call(lane, task);
}
