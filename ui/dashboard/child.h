/* The dashboard does nothing to a workspace itself. It runs shadow-os: on a terminal for a program,
 * and on a pipe for the rest. */
#pragma once

#include <sys/ioctl.h>
#include <sys/types.h>

#include "base/bytes.h"
#include "base/error.h"

enum {
    CHILD_VIEWER_FD = 3
};

struct child {
    pid_t pid; /* 0 if there is none */
    int fd;    /* our end of its terminal or its pipe */
    int status;
    bool is_drained;
    struct winsize size;
};

#define CHILD_NONE ((struct child){.fd = -1})

/* It gets a session of its own, and `viewer`, unless that is -1, as CHILD_VIEWER_FD. */
int child_start(struct child *child, const struct strings *argv, bool on_terminal, int viewer,
                char *const *variables, struct error *error);
void child_resize(struct child *child, int rows, int columns);

/* What it has written, if anything. That stays valid until the next call. */
struct bytes child_read(struct child *child);

/* Whether it has just been found to be over, with all of its output read. Its status is a shell's.
 */
bool child_is_done(struct child *child);

static inline int child_descriptor(const struct child *child)
{
    return child->is_drained ? -1 : child->fd;
}
