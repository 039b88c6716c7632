/* The network between the sandbox and its gateway. */
#pragma once

#include "wire/address.h"

#define VIRTUAL_V4(host) ADDRESS_V4(10, 0, 2, host)
#define VIRTUAL_V6(host)                                                                           \
    {                                                                                              \
        {                                                                                          \
            0xfd, 0x73, 0x68, 0x61, 0x64, 0x6f, [15] = (host)                                      \
        }                                                                                          \
    }

enum {
    VIRTUAL_ROUTER = 2, /* which is also the host's loopback */
    VIRTUAL_RESOLVER = 3,
    VIRTUAL_SERVICE = 4, /* where connections that the gateway answers itself are sent */
    VIRTUAL_SANDBOX = 15,
    VIRTUAL_V4_BITS = 24,
    VIRTUAL_V6_BITS = 64,
    VIRTUAL_MTU = 65520,
};

/* Whether an address, used inside, stays inside. */
static inline bool virtual_is_local(const struct address *address)
{
    return address_is_loopback(address) ||
           address_equal(address, &(struct address)VIRTUAL_V4(VIRTUAL_SANDBOX)) ||
           address_equal(address, &(struct address)VIRTUAL_V6(VIRTUAL_SANDBOX));
}
