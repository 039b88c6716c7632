/* Where the user has a delegated cgroup v2 tree, as under systemd, the kernel keeps the limit on
 * memory exactly. Elsewhere none of this does anything, and the monitor alone keeps it. */
#pragma once

#include <stdint.h>

#include "tracer/sandbox/mount_table.h"

struct cgroup {
    char *path; /* NULL if there is none */
    int64_t limit_mb;
};

/* Moves a process into a new cgroup with this limit. */
void cgroup_open(struct cgroup *cgroup, const struct mount_table *mounts, pid_t pid,
                 int64_t limit_mb);

/* 0 lifts it. */
void cgroup_set_limit(struct cgroup *cgroup, int64_t limit_mb);

/* Whether the kernel has killed the processes for passing the limit. */
bool cgroup_ran_out(const struct cgroup *cgroup);

void cgroup_close(struct cgroup *cgroup);
