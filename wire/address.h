/* Internet addresses and host names. One type holds both families: IPv4 is in its mapped form. */
#pragma once

#include <netinet/in.h>

#include "base/bytes.h"

enum {
    HOST_NAME_LIMIT = 253,
    ADDRESS_V4_PREFIX = 96, /* the bits that come before a mapped address */
    PORT_DNS = 53,
    PORT_HTTPS = 443,
};

struct address {
    uint8_t bytes[16];
};

#define ADDRESS_V4(a, b, c, d)                                                                     \
    {                                                                                              \
        {                                                                                          \
            [10] = 0xff, 0xff, a, b, c, d                                                          \
        }                                                                                          \
    }

struct endpoint {
    struct address address;
    uint16_t port;
};

struct range {
    struct address first;
    int prefix; /* in bits, of all 128 */
};

struct address_text {
    char text[INET6_ADDRSTRLEN];
};

bool address_is_v4(const struct address *address);
bool address_equal(const struct address *a, const struct address *b);
bool address_is_in(const struct address *address, const struct range *range);

/* From the 4 or 16 bytes that a packet has. */
struct address address_from_bytes(struct bytes bytes);
struct bytes address_bytes(const struct address *address);

bool address_parse(const char *text, struct address *address);
struct address_text address_text(const struct address *address);

/* A connection to the unspecified address also goes to the loopback. */
bool address_is_loopback(const struct address *address);

/* Whether all of a range is of a kind that leads to the host or its neighbours. */
bool range_is_private(const struct range *range);
bool address_is_private(const struct address *address);

/* Reads a socket address. Fails for any family but the internet's two. */
bool endpoint_from_socket(struct bytes socket_address, struct endpoint *endpoint);
socklen_t endpoint_to_socket(const struct endpoint *endpoint, struct sockaddr_storage *storage);

/* "example.org:80" or "[::1]:80", as a new string. */
char *host_with_port(const char *host, int port);

/* The other way: a name or an address in lower case, without brackets or a final dot. `port` gets 0
 * if there is none, and -1 if it is no number. No byte is dropped, so no name becomes another. */
char *host_split(struct bytes authority, int *port);

/* Letters, digits, hyphens and underscores, with single dots between. */
bool host_is_valid_name(const char *name);
