#include "shm/rings.h"

#include <sys/param.h>

#include "base/clock.h"

#define LONGEST_WAIT (20 * MILLISECOND)

enum {
    GATEWAY_SIZE = 4 << 20
};

int rings_create(struct rings *rings, size_t events_size, struct error *error)
{
    *rings = RINGS_CLOSED;
    if (ring_create(&rings->events, events_size, error) == 0 &&
        ring_create(&rings->gateway, GATEWAY_SIZE, error) == 0)
        return 0;
    rings_destroy(rings);
    return -1;
}

int rings_attach(struct rings *rings, int events, int gateway, struct error *error)
{
    return ring_attach(&rings->events, events, error) < 0
               ? -1
               : ring_attach(&rings->gateway, gateway, error);
}

void rings_destroy(struct rings *rings)
{
    ring_destroy(&rings->events);
    ring_destroy(&rings->gateway);
}

static bool is_about_network(const void *packed, size_t length)
{
    struct record record;
    return record_unpack(packed, length, &record) < 0 || record.type == RECORD_FLOW ||
           (record.type == RECORD_QUESTION && !record.question.tid) ||
           (record.type == RECORD_PAYLOAD && record.payload.flow);
}

/* The tracer's come first, so that a connection's process is usually known before the connection.
 */
const void *rings_next(struct rings *rings, size_t *length)
{
    const void *packed = ring_next(&rings->events, length);
    if (packed)
        return packed;
    while ((packed = ring_next(&rings->gateway, length)) && !is_about_network(packed, *length))
        continue;
    return packed;
}

/* The gateway has ended by the time that the tracer's ring is closed. */
bool rings_wait(struct rings *rings, int64_t timeout)
{
    return ring_has_next(&rings->gateway) ||
           ring_wait(&rings->events, MIN(timeout, LONGEST_WAIT)) || ring_has_next(&rings->gateway);
}
