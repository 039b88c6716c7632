/* What the tracer adds about the network. The local port ties a connection that the gateway sees to
 * its process. Where no gateway is on the way, the thread that connects is followed to its first
 * write, which tells the protocol. */
#pragma once

#include "tracer/tracee.h"
#include "wire/address.h"

enum {
    SOCKETS_AWAITED = 8
};

struct sockets {
    int awaited[SOCKETS_AWAITED]; /* descriptors, plus one */
    unsigned next;
    unsigned calls_left;
};

struct lane;
struct task;

static inline bool sockets_are_followed(const struct sockets *sockets)
{
    return sockets->calls_left;
}

bool sockets_lead_to_gateway(const struct lane *lane, const struct endpoint *destination,
                             bool is_stream);

/* At the exit of a call that is given an address, before its record is sent; and then after. */
void sockets_describe(struct lane *lane, struct task *task);
void sockets_on_result(struct lane *lane, struct task *task);

/* On the way into any call, while the task is followed. */
void sockets_on_entry(struct lane *lane, struct task *task, const struct syscall_entry *entry);
