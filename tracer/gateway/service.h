/* The connections that the gateway answers itself: the sinkhole's, and DNS over TCP. libslirp does
 * their TCP, and hands each over on a Unix socket. */
#pragma once

#include <bsd/sys/queue.h>

#include "tracer/gateway/authority.h"
#include "tracer/gateway/poller.h"
#include "tracer/gateway/resolver.h"

struct service {
    struct resolver *resolver;
    struct authority authority;
    int listener;
    LIST_HEAD(, guest) guests;
};

int service_open(struct service *service, struct resolver *resolver, struct error *error);

/* Takes the connection that `frame` has just completed, if there is one. Without a flow it is DNS.
 * `*is_served` stays true for as long as the flow is in use here. */
void service_accept(struct service *service, const struct frame *frame, struct flow *flow,
                    bool *is_served);

void service_watch(struct service *service, struct poller *poller);
void service_serve(struct service *service, const struct poller *poller);
