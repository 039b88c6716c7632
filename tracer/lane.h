/* The ptrace loop: the hot path. It waits for a stop, copies what the table asks for, packs a
 * record onto the ring and resumes the task. It formats no text and allocates only for a new task.
 * Each lane is a thread, and the only tracer of its tasks. */
#pragma once

#include "tracer/details.h"
#include "tracer/enforce.h"
#include "tracer/events.h"
#include "tracer/executed.h"
#include "tracer/lease.h"
#include "tracer/uplink.h"

struct lane {
    struct crew *crew;
    struct sandbox *sandbox;
    struct events *events;
    struct leases leases;
    struct procfs procfs;
    struct enforcer enforcer;
    struct executed executed;
    char *write_buffer; /* see writes.h */
    unsigned rounds_to_sweep;
    pid_t last_caller; /* see handover.h */

    /* Other threads read these. */
    pthread_t thread;
    timer_t alarm;
    _Atomic bool is_ready, is_stepping, is_frozen;
    _Atomic int64_t busy_at;

    struct details details; /* last, because most of it is never touched */
};

/* On the lane's own thread, one after the other. Only the first lane returns by itself. */
bool lane_prepare(struct lane *lane);
void lane_run(struct lane *lane);

/* Once all lanes have returned: reports those that died between two of them. */
void lane_bury_parked(struct lane *lane);

/* From any thread, after leaving something for the lane to attend to. */
void lane_wake(struct lane *lane);
