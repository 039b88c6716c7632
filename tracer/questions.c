#include "tracer/questions.h"

#include "base/clock.h"
#include "shm/control.h"
#include "tracer/crew.h"

enum {
    EVERY_THREAD = -1
};

bool questions_ask(struct lane *lane, struct task *task, struct ruling ruling)
{
    const struct record_syscall *call = &task->capture.record.syscall;
    HOLD(&lane->crew->tasks.lock);
    if (!lane->crew->questions.is_watched)
        return false;
    struct record record = {RECORD_QUESTION,
                            .question = {call->pid, call->tid,
                                         bytes_of(syscall_describe(call->number)->name),
                                         bytes_of(ruling.rule)}};
    task->is_asking = true;
    events_send(lane->events, &record, clock_now());
    return true;
}

void questions_answer(struct crew *crew, pid_t inner_tid, int answer)
{
    HOLD(&crew->tasks.lock);
    TASKS_FOREACH(task, &crew->tasks, NULL) {
        if (!task->is_asking || task->answer ||
            (inner_tid != EVERY_THREAD && inner_tid != task->ids.inner_tid))
            continue;
        if (answer == CONTROL_ALLOW_ALWAYS)
            crew->questions.is_allowed[task->capture.record.syscall.number] = true;
        task->answer = answer;
        lane_wake(task->lane);
    }
}

void questions_set_watched(struct crew *crew, bool is_watched)
{
    HOLD(&crew->tasks.lock);
    crew->questions.is_watched = is_watched;
    if (!is_watched)
        questions_answer(crew, EVERY_THREAD, CONTROL_DENY);
}
