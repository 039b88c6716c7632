/* The traced threads, by host id. */
#pragma once

#include <bsd/sys/tree.h>
#include <sched.h>

#include "base/lock.h"
#include "tracer/capture.h"
#include "tracer/sockets.h"

/* See lease.h. */
struct lease {
    _Atomic bool is_held;
    bool is_new;    /* taken since the last tick */
    unsigned calls; /* likewise */
    cpu_set_t mask; /* its own */
    bool looking;   /* it is in a call that reads or sets another task's mask */
    unsigned burst; /* how many calls it has made in quick succession */
    int64_t resumed_at;

    /* Somebody has opened its status file, which shows the mask. */
    int64_t watched_until;
    struct task_ids watcher;
    int watchers_fd;
};

/* See handover.h. */
struct moving {
    bool is_allowed;
    bool is_awaited; /* its new lane has yet to seize it */
    _Atomic bool is_parked;
    bool has_just_come;
    unsigned clashes; /* how often another process has come between two of its calls */
    int64_t retry_at;
    int handle; /* a pidfd, while it is awaited */
    struct parked parked;
};

struct task {
    RB_ENTRY(task) link;
    struct task_ids ids;
    struct lane *lane;
    bool in_syscall;
    int64_t entered_at;
    unsigned policy_generation; /* of the policy that judged its call */
    bool is_announced;          /* see details.h */
    bool is_asking;             /* see questions.h */
    int answer;                 /* likewise, until its lane has taken it */
    bool is_skipping;           /* its call was refused before the filter saw it */
    bool is_interrupted;        /* by us, and we have not seen it stop yet */
    bool rename_is_retried;     /* see renaming.h */
    struct lease lease;
    struct moving moving;
    struct sockets sockets;
    int64_t restart_deadline; /* see restart.h */
    struct capture capture;   /* last, because most of it is never touched */
};

/* A lane may keep a pointer to a task of its own. For any other, and to walk the tree, hold the
 * lock, which is recursive. */
struct tasks {
    pthread_mutex_t lock;
    RB_HEAD(task_tree, task) tree;
    _Atomic size_t count, process_count;
};

struct task *tasks_find(struct tasks *tasks, pid_t tid);
struct task *tasks_find_inner(struct tasks *tasks, pid_t inner_tid);

/* The lane's task after this one, or its first after NULL. Without a lane, any lane's. */
struct task *tasks_next(struct tasks *tasks, const struct lane *lane, struct task *task);

/* The body may remove its task. */
#define TASKS_FOREACH(name, tasks, lane)                                                           \
    for (struct task * (name), *next_ = tasks_next(tasks, lane, NULL);                             \
         ((name) = next_) && (next_ = tasks_next(tasks, lane, name), true);)

struct task *tasks_add(struct tasks *tasks, struct lane *lane, const struct task_ids *ids);

/* Makes every task of this lane stop soon. Call it on that lane. */
void tasks_interrupt(struct tasks *tasks, const struct lane *lane);

/* A thread that calls exec takes over the leader's id, so its state moves with it. */
void tasks_promote(struct tasks *tasks, struct task *task);

void tasks_remove(struct tasks *tasks, struct task *task);
