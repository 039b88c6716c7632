/* The tracer's end of the event ring. */
#pragma once

#include <sys/resource.h>

#include "shm/record.h"
#include "tracer/sandbox/sandbox.h"

struct events {
    struct ring *ring;
    int64_t began;
    _Atomic int failure; /* the first, as -errno; nothing is sent after it */
};

/* `time` is from clock_now(). */
void events_send(struct events *events, struct record *record, int64_t time);

/* The start of the run, and each way in which the inside differs from the outside. */
void events_send_start(struct events *events, const struct sandbox *sandbox);

void events_send_end(struct events *events, enum end_reason reason, int exit_status,
                     const struct rusage *usage);
