/* DNS messages: the question in a query, the addresses in a reply, and replies of our own. */
#pragma once

#include <arpa/nameser.h>

#include "wire/address.h"

struct dns_query {
    char spelling[NS_MAXDNAME]; /* with odd bytes escaped by a backslash */
    char name[NS_MAXDNAME];     /* the same in lower case */
    int type;
    size_t datagram_limit; /* the longest reply that its sender takes over UDP */
    size_t size;
    char start[NS_HFIXEDSZ + NS_MAXCDNAME + NS_QFIXEDSZ]; /* its header and its question */
};

struct addresses {
    struct address *items;
    size_t count;
};

/* Takes the next message off a TCP stream, if it is all there. */
bool dns_take_message(struct bytes *stream, struct bytes *message);

/* Fails for anything but a standard query with one question. */
bool dns_read_query(struct bytes message, struct dns_query *query);

/* Adds the addresses among a reply's answers. Returns its response code. */
int dns_read_reply(struct bytes message, struct addresses *addresses);

static inline bool dns_asks_for_address(const struct dns_query *query)
{
    return query->type == ns_t_a || query->type == ns_t_aaaa;
}

/* A reply with those of the addresses that are of the kind asked for. */
void dns_write_reply(const struct dns_query *query, int code, const struct addresses *addresses,
                     struct buffer *reply);

/* Makes another server's reply to the same question pass for the reply to this query. */
bool dns_adopt_reply(const struct dns_query *query, struct buffer *reply);

/* Cuts a reply that is too long for UDP to the answers that fit. If one is lost, the reply says so,
 * and the client asks again over TCP. */
void dns_fit_datagram(const struct dns_query *query, struct buffer *reply);
