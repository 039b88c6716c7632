/* on_violation "ask": the frames that would begin a forbidden lookup or connection, while the user
 * decides. */
#pragma once

#include "tracer/gateway/flow.h"
#include "tracer/gateway/frame.h"

struct held {
    struct {
        struct buffer *items;
        size_t count;
    } frames;
    struct map asked;
};

/* Keeps a frame that opens something, and asks about it, if it is one to ask about. */
bool held_keep(struct held *held, struct flows *flows, const struct frame *frame,
               struct bytes bytes);
