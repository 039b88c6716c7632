/* on_violation "ask": a task stays at its stop until a dashboard has answered for it. */
#pragma once

#include <pthread.h>

#include "policy/ruling.h"
#include "tracer/task.h"

struct questions {
    _Atomic bool is_watched;
    _Atomic bool is_allowed[SYSCALL_LIMIT];
    _Atomic pid_t answered; /* the thread whose answer has not been taken yet, or 0 */
    _Atomic int answer;
};

struct lane;

/* On the lane. Returns false if there is nobody to ask. */
bool questions_ask(struct lane *lane, struct task *task, struct ruling ruling);
void questions_take_answers(struct lane *lane);

/* On another thread. These return when the lane has acted. */
void questions_answer(struct lane *lane, pid_t inner_tid, int answer);
void questions_set_watched(struct lane *lane, bool is_watched);
