/* Checks every frame between the sandbox and libslirp. A frame passes only as part of a connection
 * that the gate has allowed. One for the sinkhole is readdressed to the service. */
#pragma once

#include <bsd/sys/tree.h>

#include "tracer/gateway/held.h"
#include "tracer/gateway/service.h"
#include "tracer/gateway/stack.h"
#include "tracer/gateway/tap.h"

struct router {
    struct flows *flows;
    struct service *service;
    struct tap tap;
    Slirp *stack;
    struct held held;

    RB_HEAD(route_tree, route) by_endpoints;
    TAILQ_HEAD(, route) routes;
    LIST_HEAD(, route) spent;
    size_t count;
    int64_t next_sweep;
    uint16_t last_alias;
    struct route *by_alias[UINT16_MAX + 1]; /* the port from which the service sees each come */
};

void router_open(struct router *router, struct flows *flows, struct service *service);

/* Handles the frames that are waiting on the tap. */
void router_serve(struct router *router);

/* Resets the connections that libslirp has in TIME_WAIT, where each would keep a descriptor and its
 * buffers for a minute. Call it only while libslirp has nothing left to write. */
void router_release_spent(struct router *router);

/* Sends what is overdue, reports progress and forgets what is over, once in a while. */
void router_sweep(struct router *router);

/* After a reload: resets the connections that are no longer allowed, and tries the held frames
 * again. */
void router_review(struct router *router);

/* Whether the sandbox has yet to finish sending on some connection. */
bool router_is_sending(const struct router *router);

void router_end_all(struct router *router);
