/* One syscall's way through the lane: captured and judged at its entry, and recorded at its exit.
 */
#pragma once

#include "tracer/crew.h"

/* At the filter's stop, and at a syscall stop. Both resume the task. */
void call_on_trap(struct lane *lane, struct task *task);
void call_on_stop(struct lane *lane, struct task *task);

/* For a task that is waiting at its entry: see questions.h. */
void call_on_answer(struct lane *lane, struct task *task);

/* Records a call whose result an event has given. */
void call_finish(struct lane *lane, struct task *task, int64_t result);

/* Records the call that a task was in when it ended, if there was one. */
void call_abandon(struct lane *lane, struct task *task);

/* Lets a task go on until the next stop that we need. */
void call_resume(const struct lane *lane, const struct task *task, int signal);
