/* What the lanes of one run share. The first lane runs on the tracer's main thread, and the others
 * start when there is work for them. */
#pragma once

#include "tracer/freezer.h"
#include "tracer/lane.h"
#include "tracer/questions.h"
#include "tracer/renaming.h"

struct crew {
    struct sandbox *sandbox;
    struct uplink *uplink;
    struct events *events;
    struct executed executed; /* each lane begins with a copy */
    unsigned lane_limit;
    bool is_restless; /* hand over at nearly every stop, as a test */

    struct tasks tasks; /* its lock also guards the next three */
    struct lease_board leases;
    struct renaming renaming;
    struct questions questions;

    struct freezer freezer;
    struct lane *lanes[POLICY_LANE_LIMIT];
    _Atomic unsigned lane_count;
    _Atomic size_t handovers, bytes_copied;

    /* A filter cannot be changed. Once a reload forbids a call that it lets through, every call has
     * to stop. */
    _Atomic bool must_step;
    _Atomic bool has_finished;
    _Atomic bool is_leaving; /* without the sandbox: it is to return though tasks are left */
    bool is_attached;

    _Atomic int64_t cpu_time_of_dead; /* counted only while CPU time has a limit */

    bool started;    /* the command has been executed; until then the first process runs our code */
    bool has_run_us; /* instead, and was ended for it */
    _Atomic bool first_has_exited;
    int first_status;            /* as from wait(2) */
    enum end_reason end_reason;  /* as it stood then */
    _Atomic unsigned stragglers; /* processes that were ended because the run was */
};

/* Fill in the first six members, and leave the rest zero. Call crew_close() even on failure. */
int crew_open(struct crew *crew, struct error *error);
void crew_close(struct crew *crew);

/* Attaches to the sandbox's first process. */
int crew_seize_first(struct crew *crew, struct error *error);

/* Returns when the sandbox is gone. Call it on the thread that opened the crew. */
void crew_run(struct crew *crew);

int crew_exit_status(const struct crew *crew);

/* Any thread may call the rest. */

/* Starts one more lane, unless the limit is reached. It takes a moment to become ready. */
void crew_grow(struct crew *crew);

void crew_wake(struct crew *crew);

/* After publishing a policy: returns when the lanes see every call that it could forbid. */
void crew_follow_policy(struct crew *crew, const struct policy *policy);

void crew_end_for_limit(struct crew *crew, const char *rule, const char *amount);
