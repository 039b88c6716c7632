#include "tracer/questions.h"

#include "base/clock.h"
#include "shm/control.h"
#include "tracer/call.h"

enum {
    EVERY_THREAD = -1,
    WAKE_LIMIT = 5000,
};

bool questions_ask(struct lane *lane, struct task *task, struct ruling ruling)
{
    const struct record_syscall *call = &task->capture.record.syscall;
    if (!lane->questions.is_watched)
        return false;
    struct record record = {RECORD_QUESTION,
                            .question = {call->pid, call->tid,
                                         bytes_of(syscall_describe(call->number)->name),
                                         bytes_of(ruling.rule)}};
    task->is_asking = true;
    events_send(lane->events, &record, clock_now());
    return true;
}

void questions_take_answers(struct lane *lane)
{
    struct questions *questions = &lane->questions;
    pid_t answered = questions->answered;
    for (struct task *task = NULL; answered && (task = tasks_next(&lane->tasks, task));) {
        if (!task->is_asking || (answered != EVERY_THREAD && answered != task->ids.inner_tid))
            continue;
        if (questions->answer == CONTROL_ALLOW_ALWAYS)
            questions->is_allowed[task->capture.record.syscall.number] = true;
        task->is_asking = false;
        call_on_answer(lane, task, questions->answer != CONTROL_DENY);
    }
    if (answered)
        questions->answered = 0;
}

void questions_answer(struct lane *lane, pid_t inner_tid, int answer)
{
    struct questions *questions = &lane->questions;
    questions->answer = answer;
    questions->answered = inner_tid;
    for (int i = 0; i < WAKE_LIMIT && questions->answered && !lane->has_finished; i++) {
        lane_wake(lane);
        usleep(200);
    }
}

void questions_set_watched(struct lane *lane, bool is_watched)
{
    lane->questions.is_watched = is_watched;
    if (!is_watched)
        questions_answer(lane, EVERY_THREAD, CONTROL_DENY);
}
