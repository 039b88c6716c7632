/* Ethernet frames: taken apart, and put together. */
#pragma once

#include <net/ethernet.h>

#include "wire/address.h"

enum {
    FRAME_LIMIT = ETHER_HDR_LEN + (64 << 10) + 64,
};

enum frame_kind {
    FRAME_OTHER,     /* also a fragment, or one that is damaged */
    FRAME_NEIGHBOUR, /* ARP, or its counterpart in IPv6 */
    FRAME_ICMP,
    FRAME_TCP,
    FRAME_UDP,
};

struct frame {
    enum frame_kind kind;
    struct ether_addr from_station, to_station;
    struct endpoint from, to;
    struct bytes packet; /* from the IP header on */
    struct bytes payload;

    uint32_t sequence, acknowledged;
    uint8_t flags;
    uint16_t window;
    struct bytes options;
};

/* The frame borrows from the bytes. Checksums are not looked at. */
struct frame frame_parse(struct bytes bytes);

/* The same frame going the other way, with no payload and no options. */
struct frame frame_reverse(const struct frame *frame);

/* These write to a buffer of FRAME_LIMIT bytes. */
struct bytes frame_build(const struct frame *frame, char *buffer);

/* The ICMP message that says that nobody listens where this frame went. */
struct bytes frame_build_refusal(const struct frame *refused, char *buffer);

/* The number of the byte after the last that a TCP frame carries; SYN and FIN count as one. */
uint32_t frame_sequence_end(const struct frame *frame);
