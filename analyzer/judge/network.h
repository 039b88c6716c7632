/* What the network means for the model. The gateway tells what a connection was, and the tracer who
 * made it; the local port joins the two. Where no gateway is on the way, the tracer tells both. */
#pragma once

#include "analyzer/judge/process.h"
#include "base/map.h"
#include "wire/stream.h"

enum {
    FLOWS_REMEMBERED = 1024
};

struct connection {
    int64_t id; /* the flow's, or 0 */
    struct image *image;
    int pid; /* 0 if it is not known */
    size_t count;
    int64_t time; /* of the first */
    int transport, local_port;
    char *host, *address;
    int port;
    enum protocol protocol;
    enum flow_action action;
    bool is_lookup, is_logged, is_local;
    bool is_told;                         /* to the judge */
    int64_t sent, received;               /* -1 if nobody counted */
    char *request, *server_name, *wanted; /* or NULL */
    struct buffer sample;                 /* the start of what the sinkhole got */
};

struct network {
    char *mode;
    char *lack; /* why that is not the mode that was wanted, or NULL */

    /* Those that have ended, with the ones that are alike added up. */
    struct connection **items;
    size_t count;
    struct map by_key;
    size_t per_action[FLOW_ACTION_LIMIT];

    struct map open;    /* by a flow's id, or by a pid and a descriptor */
    struct map owners;  /* a transport and a local port, to who used it last */
    struct map orphans; /* the same, to one that ended before that was known */
    struct flow_owner {
        int64_t flow;
        int pid;
        const struct image *image;
    } lately[FLOWS_REMEMBERED]; /* for scans that end after their flow */
};

struct model;

void network_apply_call(struct model *model, const struct record *record);
void network_apply_flow(struct model *model, const struct record_flow *flow);
void network_apply_payload(struct model *model, const struct record_payload *payload);

/* Leaves the outputs alone if it is not known. */
void network_find_owner(const struct network *network, int64_t flow, int *pid,
                        const struct image **image);

/* After the last record. */
void network_finish(struct model *model);
void network_free(struct network *network);

/* The call's socket address, as "192.0.2.1:80", "[::1]:80", "/path" or "@abstract"; or NULL. */
char *network_describe_address(const struct record_syscall *call);
