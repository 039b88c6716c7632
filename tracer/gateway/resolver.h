/* Answers the program's DNS queries. None is passed on: for an allowed name, a worker thread asks
 * with a new query that has nothing of the program's but the name and the type. */
#pragma once

#include <pthread.h>
#include <resolv.h>

#include "tracer/gateway/flow.h"
#include "tracer/gateway/frame.h"
#include "wire/dns.h"

enum {
    RESOLVER_WORKERS = 16
};

/* Where a reply goes. */
struct asker {
    void (*deliver)(const struct asker *asker, struct bytes reply);
    void *context;
    struct frame frame; /* of the query, without its bytes */
};

struct resolver {
    struct flows *flows;
    int questions[2], answers[2]; /* pipes that carry pointers */
    size_t pending, started;
    struct worker {
        struct resolver *resolver;
        struct __res_state state;
    } workers[RESOLVER_WORKERS];
};

/* Reads the host's resolv.conf, so call it before giving up files. */
int resolver_open(struct resolver *resolver, struct flows *flows, struct error *error);

/* Returns false if the message is no query. Otherwise one reply is delivered, now or later. */
bool resolver_ask(struct resolver *resolver, const struct asker *asker, struct bytes message);

/* When answers[0] is readable. */
void resolver_serve(struct resolver *resolver);
