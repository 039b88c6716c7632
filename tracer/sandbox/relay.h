/* A thread that copies one stream into another. */
#pragma once

#include <pthread.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum relay_manner {
    RELAY_PLAIN,
    RELAY_TO_PIPE,   /* keeps lines whole among other writers, and ends when the reader leaves */
    RELAY_FROM_PIPE, /* takes from it only what the program has read, as others may read on */
};

struct relay {
    int from;
    int to;
    int *closed_at_end; /* our end of the program's pipe, if the program must notice the end */

    /* May look at each block and shorten it. Returns the new size. */
    size_t (*edit)(void *context, char *block, size_t size);
    void *context;
    bool outlasts_writes; /* keep reading after a write has failed */
    enum relay_manner manner;

    pthread_t thread;
    bool running;
    _Atomic bool is_cancelled;
    _Atomic bool busy;     /* it holds bytes that it has not written */
    _Atomic int64_t moved; /* how many bytes it has written */
    int failure;           /* -errno */
};

/* Returns -errno on failure. */
int relay_start(struct relay *relay);

/* Waits until the source has ended and all of it is written. */
void relay_finish(struct relay *relay);

/* The same, for at most that long. Returns whether it has finished. */
bool relay_await(struct relay *relay, int64_t timeout);

/* Stops it now. */
void relay_cancel(struct relay *relay);
