/* How tasks come, change their program, and go. All of these are for the task's lane. */
#pragma once

#include "tracer/lane.h"

/* The task for a thread that we trace. It is made if need be; NULL if the thread is gone. */
struct task *lifecycle_admit(struct lane *lane, pid_t tid);

/* At their stops. They resume the task. */
void lifecycle_on_clone(struct lane *lane, struct task *task);
void lifecycle_on_exec(struct lane *lane, struct task *leader);

/* Frees the task. The status is as from wait(2). */
void lifecycle_on_gone(struct lane *lane, struct task *task, int status);
