/* Watches the limits on memory, CPU time and disk space, which hold for all processes together. */
#pragma once

#include "policy/policy.h"
#include "tracer/cgroup.h"
#include "workspace/workspace.h"

struct monitor {
    const struct workspace *workspace;
    int proc, dev, run; /* the sandbox's */
    const _Atomic int64_t *cpu_time_of_dead;
    int64_t due;
    struct cgroup cgroup;

    /* The workspace's size is walked seldom. In between, the filesystem's growth stands for its. */
    int64_t measured_bytes, free_when_measured, next_measure;
};

void monitor_open(struct monitor *monitor, const struct workspace *workspace, pid_t first,
                  const _Atomic int64_t *cpu_time_of_dead);

/* Call when `due`. Returns the key of a limit that has been passed, and says by what; or NULL. */
const char *monitor_look(struct monitor *monitor, const struct policy *policy, struct error *what);

/* The same, once the processes are gone: a limit can be passed between two looks. */
const char *monitor_look_last(struct monitor *monitor, const struct policy *policy,
                              struct error *what);

void monitor_close(struct monitor *monitor);
