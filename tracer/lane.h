/* The ptrace loop: the hot path. It waits for a stop, copies what the table asks for, packs a
 * record onto the ring and resumes the task. It formats no text and allocates only for a new task.
 */
#pragma once

#include "tracer/details.h"
#include "tracer/enforce.h"
#include "tracer/events.h"
#include "tracer/executed.h"
#include "tracer/freezer.h"
#include "tracer/lease.h"
#include "tracer/questions.h"
#include "tracer/renaming.h"
#include "tracer/uplink.h"

struct lane {
    struct sandbox *sandbox;
    struct uplink *uplink;
    struct events *events;
    struct tasks tasks;
    struct leases leases;
    struct procfs procfs;
    struct renaming renaming;
    struct freezer freezer;
    struct enforcer enforcer;
    struct executed executed;
    struct details details;
    struct questions questions;
    char *write_buffer; /* see writes.h */
    size_t bytes_copied;

    /* A filter cannot be changed. Once a reload forbids a call that it lets through, every call has
     * to stop. */
    _Atomic bool must_step, is_stepping;
    _Atomic bool has_finished;
    _Atomic bool is_leaving; /* without the sandbox: it is to return though tasks are left */
    bool is_attached;

    _Atomic int64_t cpu_time_of_dead; /* counted only while CPU time has a limit */

    bool started; /* the command has been executed; until then the first process runs our code */
    _Atomic bool first_has_exited;
    int first_status;           /* as from wait(2) */
    enum end_reason end_reason; /* as it stood then */
    unsigned stragglers;        /* processes that were ended because the run was */
};

void lane_open(struct lane *lane, struct sandbox *sandbox, struct uplink *uplink,
               struct events *events);

/* Attaches to the sandbox's first process. */
int lane_seize_first(struct lane *lane, struct error *error);

/* The task for a thread that we trace. It is made if need be; NULL if the thread is gone. */
struct task *lane_admit(struct lane *lane, pid_t tid);

int lane_exit_status(const struct lane *lane);

/* Returns when the sandbox is gone. Call it on the thread that opened the lane. */
void lane_run(struct lane *lane);

/* These are for other threads. */

/* Interrupts its wait, unless that is only about to begin. */
void lane_wake(struct lane *lane);

/* After publishing a policy: returns when the lane sees every call that the policy could forbid. */
void lane_follow_policy(struct lane *lane, const struct policy *policy);

void lane_end_for_limit(struct lane *lane, const char *rule, const char *amount);
