/* Core sharing. A stop costs little in itself; what costs is waking another core, twice. So a task
 * that stops often is pinned to the lane's core. The pin is a lease, which a tick ends when the
 * task goes quiet, and which ends before any call through which the program could see it.
 *
 * Several threads of one process can keep a lane busy all the time. Then it tries the opposite: it
 * keeps its core to itself, and polls. */
#pragma once

#include <sched.h>
#include <time.h>

#include "tracer/task.h"

/* For all lanes. */
struct lease_board {
    cpu_set_t cores;    /* that we may use */
    cpu_set_t claimed;  /* that a lane is pinned to */
    unsigned onlookers; /* how many tasks are `looking` */
};

/* For one lane. */
struct leases {
    int core; /* that it is pinned to, or -1 */
    timer_t timer;
    bool enabled;
    pid_t last_holder; /* that made a call */
    int64_t last_holders_call_at;
    int64_t reshuffle_at;
    int64_t exclusive_until; /* one holder at a time, as sharing has not paid */

    bool is_apart;          /* holders may use any core but the lane's */
    bool has_tried_apart;   /* since it was pinned */
    unsigned calls_to_beat; /* in a tick, to stay so */
};

/* Call these on the lane's thread. */
void leases_open(struct lane *lane);
void leases_close(struct lane *lane);
void leases_on_tick(struct lane *lane);

void lease_on_entry(struct lane *lane, struct task *task, int64_t now);
void lease_on_result(struct lane *lane, struct task *task);

void lease_end(struct lane *lane, struct task *task);

/* Call before a task is removed. */
void lease_stop_looking(struct lane *lane, struct task *task);
