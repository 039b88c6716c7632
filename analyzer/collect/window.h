/* A file of any size, or bytes in memory, seen through one buffer. A file is read and never mapped,
 * since the program could cut it short. */
#pragma once

#include "base/bytes.h"

enum {
    WINDOW_STEP = 8 << 20,
    WINDOW_OVERLAP = 64 << 10,
};

struct window {
    int fd; /* -1 if `held` has it all */
    uint64_t size;
    uint64_t base; /* of what is held */
    struct buffer held;
    int failure; /* as errno */
};

static inline uint64_t window_step(const struct window *window)
{
    return window->fd < 0 ? window->size + 1 : WINDOW_STEP;
}

/* How much there is at a multiple of the step, and then those bytes; none on failure. */
size_t window_size_at(const struct window *window, uint64_t base);
struct bytes window_at(struct window *window, uint64_t base);
