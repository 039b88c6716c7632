/* A process that shadow-os has started for the dashboard: on a terminal for a program, and on a
 * pipe for the rest. */
#pragma once

#include <sys/ioctl.h>
#include <sys/types.h>

#include "base/bytes.h"
#include "base/error.h"

struct child {
    pid_t pid; /* 0 if there is none */
    int fd;    /* our end of its terminal or its pipe */
    int status;
    bool is_drained;
    struct winsize size;
};

/* `words` is a request. One for a terminal also gives a channel to its analyzer; for the others,
 * `viewer` is NULL. */
int child_start(struct child *child, const struct strings *words, int *viewer, struct error *error);
void child_signal(const struct child *child, int signal);
void child_resize(struct child *child, int rows, int columns);

/* What it has written, if anything. That stays valid until the next call. */
struct bytes child_read(struct child *child);

/* Whether it has just been found to be over, with all of its output read. Its status is a shell's.
 */
bool child_is_done(struct child *child);

/* Kills it, if there is one. */
void child_drop(struct child *child);

static inline int child_descriptor(const struct child *child)
{
    return child->is_drained ? -1 : child->fd;
}
