/* A lossless ring of variable-sized records in POSIX shared memory, for any number of producers and
 * one consumer. The order in which producers reserve is the order in which the consumer reads.
 *
 * A producer makes no syscall unless the ring is full or a batch is ready for a sleeping consumer.
 * A full ring holds the producer back; nothing is dropped. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "base/error.h"

enum {
    RING_RECORD_LIMIT = 256 << 10,
    RING_SMALLEST = 2 * RING_RECORD_LIMIT,
};

struct ring {
    struct ring_header *header;
    char *data; /* mapped twice in a row, so that no record wraps */
    size_t size;
    int fd;
    char name[64];               /* set in the process that made the ring, and has to remove it */
    uint64_t position, released; /* how far the consumer has read, and has given back */
};

/* Makes a ring of `size` bytes, a multiple of the page size, and removes those of crashed runs. */
int ring_create(struct ring *ring, size_t size, struct error *error);

/* Maps a ring that another process made, and takes over the descriptor. */
int ring_attach(struct ring *ring, int fd, struct error *error);

void ring_destroy(struct ring *ring);

/* Reserves room for a record, and waits for it if need be. NULL, with errno, if the ring is closed
 * or there is no memory behind it. */
void *ring_reserve(struct ring *ring, size_t capacity);

/* Publishes a reserved record, `length` bytes of which were used. */
void ring_publish(void *record, size_t length);

/* Says that nothing more will come. Any process may call this, as after a producer's death. */
void ring_close(struct ring *ring);
bool ring_is_closed(const struct ring *ring);

/* How many bytes could be reserved without waiting. */
size_t ring_room(const struct ring *ring);

/* For a producer: returns when the consumer has read everything, or the ring is closed. */
void ring_wait_until_read(struct ring *ring);

/* The next record, or NULL if none is ready. It stays valid until the consumer's next call. */
const void *ring_next(struct ring *ring, size_t *length);

/* Whether one is ready. It ends the validity of the last, too. */
bool ring_has_next(struct ring *ring);

/* Sleeps until a batch is ready or the time-out, in nanoseconds, has passed. Returns false when the
 * ring is closed and nothing is left to read. */
bool ring_wait(struct ring *ring, int64_t timeout);
