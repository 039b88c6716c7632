/* Joins a port on one loopback to a port on the other: inward for --publish, and outward for an
 * allowed port of the host's. The sockets on the sandbox's side come from its init. */
#pragma once

#include <bsd/sys/queue.h>

#include "tracer/gateway/flow.h"
#include "tracer/gateway/poller.h"

struct forwards {
    struct flows *flows;
    int init; /* a channel */
    LIST_HEAD(, door) doors;
    LIST_HEAD(, passer) passers;
};

void forwards_publish(struct forwards *forwards, int listener, int port_inside);

/* Listens inside on the ports that the policy allows, and on no others. Resets the connections
 * that it no longer allows. */
void forwards_follow_policy(struct forwards *forwards);

void forwards_watch(struct forwards *forwards, struct poller *poller);
void forwards_serve(struct forwards *forwards, const struct poller *poller);
void forwards_end_all(struct forwards *forwards);
