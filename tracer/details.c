#include "tracer/details.h"

#include "base/clock.h"
#include "tracer/crew.h"
#include "tracer/tick.h"

#define BLOCKING_TIME (50 * MILLISECOND)

enum {
    SIGNAL_INFO_KEPT = 48 /* the rest is padding */
};

void details_open(struct lane *lane)
{
    struct details *details = &lane->details;
    if (details->are_wanted && tick_create_timer(&details->timer, TICK_CLOCK))
        tick_set(details->timer, BLOCKING_TIME, BLOCKING_TIME);
}

void details_close(struct lane *lane)
{
    if (lane->details.are_wanted)
        timer_delete(lane->details.timer);
}

/* A dashboard shows a program's arguments, whatever is watched. */
static bool is_detailed(const struct lane *lane, const struct task *task)
{
    int64_t number = task->capture.record.syscall.number;
    if (!lane->details.are_wanted)
        return syscall_executes(number) && lane->crew->questions.is_watched;
    return tracing_chooses(&lane->sandbox->blueprint->tracing, number);
}

void details_on_entry(struct lane *lane, struct task *task)
{
    task->capture.memory.size = 0;
    task->is_announced = !is_detailed(lane, task);
    if (!task->is_announced)
        arguments_copy_entry(&lane->details.arguments, &task->capture, &task->ids);
}

void details_on_exit(struct lane *lane, struct task *task)
{
    struct record_syscall *call = &task->capture.record.syscall;
    if (!is_detailed(lane, task))
        return;
    call->duration = (clock_now() - task->entered_at) / MICROSECOND;
    if (!(call->flags & SYSCALL_UNFINISHED))
        arguments_copy_exit(&lane->details.arguments, &task->capture, &task->ids);
    call->memory = buffer_bytes(&task->capture.memory);
}

void details_on_thread(struct lane *lane, const struct task *task, bool has_ended, int status)
{
    struct record record = {RECORD_THREAD, .thread = {task->ids.inner_tid, has_ended, status}};
    if (lane->details.are_wanted)
        events_send(lane->events, &record, clock_now());
}

void details_on_signal(struct lane *lane, const struct task *task, int signal, bool has_stopped)
{
    siginfo_t info;
    struct record record = {RECORD_SIGNAL, .signal = {task->ids.inner_tid, signal}};
    if (!lane->details.are_wanted || !lane->crew->started)
        return;
    if (!has_stopped && tracee_signal_info(task->ids.tid, &info))
        record.signal.info = (struct bytes){(char *)&info, SIGNAL_INFO_KEPT};
    events_send(lane->events, &record, clock_now());
}

void details_look_for_blocked(struct lane *lane)
{
    int64_t now = lane->details.are_wanted ? clock_now() : 0;
    if (now <= lane->details.next_look)
        return;
    lane->details.next_look = now + BLOCKING_TIME / 2;
    HOLD(&lane->crew->tasks.lock);
    TASKS_FOREACH(task, &lane->crew->tasks, lane) {
        if (!task->in_syscall || task->is_announced || now - task->entered_at < BLOCKING_TIME)
            continue;
        struct record record = {RECORD_ENTRY, .syscall = task->capture.record.syscall};
        record.syscall.memory = buffer_bytes(&task->capture.memory);
        task->is_announced = true;
        events_send(lane->events, &record, task->entered_at);
    }
}
