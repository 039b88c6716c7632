/* on_violation "ask": a task stays at its stop until a dashboard has answered for it. */
#pragma once

#include "policy/ruling.h"
#include "tracer/task.h"

struct questions {
    _Atomic bool is_watched;
    _Atomic bool is_allowed[SYSCALL_LIMIT];
};

struct crew;

/* On the lane. Returns false if there is nobody to ask. */
bool questions_ask(struct lane *lane, struct task *task, struct ruling ruling);

/* On another thread. The task's lane is woken, and finds the answer in the task. */
void questions_answer(struct crew *crew, pid_t inner_tid, int answer);
void questions_set_watched(struct crew *crew, bool is_watched);
