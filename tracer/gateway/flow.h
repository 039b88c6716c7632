/* A connection, a conversation in UDP, or one lookup: its verdict, and its records on the ring. */
#pragma once

#include "tracer/gateway/gate.h"
#include "wire/dns.h"
#include "wire/stream.h"

/* What all flows share. */
struct flows {
    struct gate gate;
    struct ring ring;
    int64_t origin;     /* the tracer's beginning */
    bool keeps_allowed; /* what is sent to allowed hosts is kept too */
    int64_t last_id;
    size_t kept;
};

struct flow {
    struct flows *all;
    int64_t id, began;
    int transport;
    uint16_t local_port;
    struct endpoint destination;
    char *host; /* or NULL */
    struct passage passage;
    struct stream stream;
    int64_t sent, received, reported; /* the last is their sum, as of the latest record */
    size_t kept;
    bool is_lookup, has_ended;

    struct buffer backlog; /* the bytes that were last let go, and then those that are withheld */
    size_t withheld;
    int64_t withheld_until; /* 0 for as long as it takes */
};

/* Judges a new connection. One that is blocked has ended at once. */
void flow_open(struct flow *flow, struct flows *all, int transport, uint16_t local_port,
               const struct endpoint *destination);

/* The same for a query. */
void flow_open_lookup(struct flow *flow, struct flows *all, int transport, uint16_t local_port,
                      const struct endpoint *server, const struct dns_query *query);

/* Looks at the next bytes that the program sends. Returns false, and ends the flow, if they must
 * not go on. Otherwise `data` becomes what goes on now, and stays valid until the next call: an
 * unfinished request head or TLS greeting is withheld, so that a refused site gets none of it. */
bool flow_inspect(struct flow *flow, struct bytes *data);

/* The same when the program has sent all: some servers take that for the end of a line. */
bool flow_inspect_end(struct flow *flow, struct bytes *data);

/* Lets go what only looked like the start of a head, once the program has paused after it. */
struct bytes flow_take_overdue(struct flow *flow);

/* After a reload. Returns false, and ends the flow, if it is no longer allowed. */
bool flow_review(struct flow *flow);

/* Takes the site and the request from a stream that the flow's own TLS hides. */
void flow_learn(struct flow *flow, const struct stream *plain);

/* Puts a copy of what was sent on the ring, within the limits. */
void flow_keep(struct flow *flow, struct bytes data);

/* Sends a record if bytes have passed since the last. */
void flow_report_progress(struct flow *flow);

void flow_end(struct flow *flow);
