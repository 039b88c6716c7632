/* The kernel drops an ignored signal when it is sent, but not if its target is traced. So a traced
 * task is woken, and epoll_wait and a few others fail with an EINTR that they would not get
 * outside. This undoes that. */
#pragma once

#include "tracer/task.h"

/* At the stop for a signal, or with 0, at one that we asked for. */
void restart_on_signal(struct task *task, int signal);

/* Whether the task has to be followed through a restarted wait, to keep its time-out. */
static inline bool restart_is_following(const struct task *task)
{
    return task->restart_deadline;
}

/* At each stop on the way into or out of a call, while it is being followed. */
void restart_on_syscall(struct task *task);
