/* The two rings that lead to a run's analysis: the tracer's, and the gateway's. The gateway reads
 * hostile packets, so it gets no hold on the first, and is believed only about the network. */
#pragma once

#include "shm/record.h"

struct rings {
    struct ring events, gateway;
};

#define RINGS_CLOSED ((struct rings){.events.fd = -1, .gateway.fd = -1})

int rings_create(struct rings *rings, size_t events_size, struct error *error);
int rings_attach(struct rings *rings, int events, int gateway, struct error *error);
void rings_destroy(struct rings *rings);

/* The next record of either, as ring_next() gives it. */
const void *rings_next(struct rings *rings, size_t *length);

/* As ring_wait(). The gateway wakes nobody, so the wait is never long. */
bool rings_wait(struct rings *rings, int64_t timeout);
