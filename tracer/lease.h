/* Core sharing. A stop costs little in itself; what costs is waking another core, twice. So a task
 * that stops often is pinned to the lane's core. The pin is a lease, which a tick ends when the
 * task goes quiet, and which ends before any call through which the program could see it. */
#pragma once

#include <sched.h>
#include <signal.h>
#include <time.h>

#include "tracer/task.h"
#include "tracer/tick.h"

struct leases {
    struct task *holder; /* one at a time: two would take turns on a core while others idle */
    cpu_set_t holders_mask;
    unsigned holders_calls; /* since the last tick */
    unsigned onlookers;     /* how many tasks are `looking` */
    int core;               /* that the lane is pinned to, or -1 */
    cpu_set_t lane_mask;
    timer_t timer;
    bool enabled;
    int64_t reshuffle_at;
    struct procfs *procfs;
};

/* Call these on the lane's thread. */
void leases_open(struct leases *leases, struct procfs *procfs, bool may_pin);
void leases_close(struct leases *leases);

/* Handles a tick, if one has come since the last look. */
void leases_check_tick(struct leases *leases);

void lease_on_entry(struct leases *leases, struct task *task, int64_t now);
void lease_on_result(struct leases *leases, struct tasks *tasks, struct task *task);

/* Call before a task is removed. */
void lease_forget(struct leases *leases, struct task *task);
