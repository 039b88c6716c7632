/* One turn of the gateway's loop: each part adds its descriptors, and sees to them afterwards. */
#pragma once

#include <poll.h>
#include <stdlib.h>

#include "base/memory.h"

struct poller {
    struct pollfd *items;
    size_t count, capacity;
    int timeout; /* in milliseconds */
};

static inline int poller_add(struct poller *poller, int fd, int events)
{
    if (poller->count == poller->capacity) {
        poller->capacity = 2 * poller->capacity + 16;
        poller->items = must(reallocarray(poller->items, poller->capacity, sizeof *poller->items));
    }
    poller->items[poller->count] = (struct pollfd){fd, (short)events};
    return (int)poller->count++;
}

/* What happened at an index from poller_add(). One of -1 was not added in this turn. */
static inline int poller_events(const struct poller *poller, int index)
{
    return index < 0 ? 0 : poller->items[index].revents;
}
