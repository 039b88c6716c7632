/* The descriptors that the program inherits. Through /proc/self/fd it could reopen, truncate or
 * chmod any host file behind one, or open a pipe's other end, so few pass as they are. */
#pragma once

#include <sys/stat.h>

#include "base/error.h"
#include "tracer/sandbox/relay.h"

enum passage_kind {
    PASSAGE_DIRECT,   /* both ends of a pipe, or a connected Unix socket */
    PASSAGE_TERMINAL, /* replaced by the program's own */
    PASSAGE_DEVICE,   /* opened again in the sandbox's /dev */
    PASSAGE_REOPEN,   /* a file to read, opened again through a read-only bind */
    PASSAGE_RELAY_IN,
    PASSAGE_RELAY_OUT,
    PASSAGE_SAME_RELAY, /* the same file as an earlier one, so that its bytes stay in order */
    PASSAGE_DROP,
};

struct passage {
    int fd, flags;
    struct stat status;
    enum passage_kind kind;
    char *path;   /* of what is opened again */
    int inside;   /* what the program gets */
    int outside;  /* our end of the relay's pipe */
    off_t offset; /* where the caller's descriptor stood when the relay began */
    struct relay relay;
};

struct descriptors {
    struct passage *items;
    size_t count;
    int terminal_input, terminal_output; /* the caller's terminal, or -1 */
};

/* In the tracer, before the sandbox exists. Our own descriptors must all be close-on-exec. */
int descriptors_plan(struct descriptors *descriptors, struct error *error);

/* In init, while the host's files are still in sight. Sends each new descriptor to the tracer. */
int descriptors_reopen(struct descriptors *descriptors, int channel, struct error *error);

/* In the first process. `terminal` is its own, or -1. */
int descriptors_install(const struct descriptors *descriptors, int terminal, struct error *error);

/* In the tracer, from then on. */
void descriptors_adopt(struct descriptors *descriptors, int fd, int reopened);
int descriptors_start(struct descriptors *descriptors, struct error *error);

/* After the last process has gone: writes what is left, and gives inputs their offsets back.
 * Once `is_hurried` is set, it no longer waits for a reader. */
int descriptors_finish(struct descriptors *descriptors, const _Atomic bool *is_hurried,
                       struct error *error);

void descriptors_free(struct descriptors *descriptors);
