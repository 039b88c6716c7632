/* The traced threads, by host id. */
#pragma once

#include <bsd/sys/tree.h>

#include "tracer/capture.h"
#include "tracer/sockets.h"

/* See lease.h. */
struct lease {
    bool looking;   /* it is in a call that reads or sets another task's mask */
    unsigned burst; /* how many calls it has made in quick succession */
    int64_t resumed_at;

    /* Somebody has opened its status file, which shows the mask. */
    int64_t watched_until;
    struct task_ids watcher;
    int watchers_fd;
};

struct task {
    RB_ENTRY(task) link;
    struct task_ids ids;
    bool in_syscall;
    int64_t entered_at;
    unsigned policy_generation; /* of the policy that judged its call */
    bool is_announced;          /* see details.h */
    bool is_asking;             /* see questions.h */
    bool is_skipping;           /* its call was refused before the filter saw it */
    bool is_interrupted;        /* by us, and we have not seen it stop yet */
    bool rename_is_retried;     /* see renaming.h */
    struct lease lease;
    struct sockets sockets;
    int64_t restart_deadline; /* see restart.h */
    struct capture capture;   /* last, because most of it is never touched */
};

struct tasks {
    RB_HEAD(task_tree, task) tree;
    size_t count;
    size_t process_count;
};

struct task *tasks_find(struct tasks *tasks, pid_t tid);
struct task *tasks_find_inner(struct tasks *tasks, pid_t inner_tid);
/* The task after this one, or the first after NULL. */
struct task *tasks_next(struct tasks *tasks, struct task *task);

struct task *tasks_add(struct tasks *tasks, const struct task_ids *ids);

/* Makes every task stop soon. */
void tasks_interrupt(struct tasks *tasks);

/* A thread that calls exec takes over the leader's id, so its state moves with it. */
void tasks_promote(struct tasks *tasks, struct task *task);

void tasks_remove(struct tasks *tasks, struct task *task);
