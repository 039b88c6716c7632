/* network.allow, compiled: the names and addresses that a program may reach. */
#pragma once

#include "base/error.h"
#include "base/map.h"
#include "wire/address.h"

enum network_mode {
    NETWORK_ALLOWLIST,
    NETWORK_SINKHOLE,
    NETWORK_MONITOR,
    NETWORK_LOOPBACK_ONLY,
    NETWORK_BLOCK_ALL,
};

extern const char *const network_mode_names[];

static inline bool network_has_gateway(enum network_mode mode)
{
    return mode < NETWORK_LOOPBACK_ONLY;
}

struct hosts {
    struct map names; /* "name" for each, and "name:port" with 0 for any; a suffix keeps its dot */
    struct {
        struct allowed_range {
            struct range range;
            int port; /* 0 for any */
        } * items;
        size_t count;
    } ranges;
};

/* Adds an entry: a name, *.suffix, an address or a range, and perhaps :port. */
int hosts_add(struct hosts *hosts, const char *entry, struct error *error);

/* With a port of 0: on any port at all, so that it may be looked up. */
bool hosts_allow_name(const struct hosts *hosts, const char *name, int port);

/* A private address needs an entry that is wholly private. */
bool hosts_allow_address(const struct hosts *hosts, const struct endpoint *endpoint);

/* Whether an entry names just this address of the host's loopback, and this port. */
bool hosts_forward(const struct hosts *hosts, const struct endpoint *endpoint);
bool allowed_range_forwards(const struct allowed_range *allowed);

void hosts_free(struct hosts *hosts);
