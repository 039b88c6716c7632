/* Starts the tracer and the analyzer, passes the caller's signals on, and sees to it that neither
 * goes on without the other. */
#pragma once

#include "policy/options.h"
#include "shm/rings.h"

struct supervision {
    const char *purpose; /* an option that tells the two what the run is for, or NULL */
    bool is_bare;        /* it has no sandbox and no workspace */
    struct ring *view;   /* or NULL */

    /* Called once both have been forked, when threads are safe to start. May be NULL. */
    void (*on_forked)(void *context);
    void *context;

    const struct options *options;
    const struct strings *command;
    struct rings *rings;
    int workspace_lock;
};

/* Returns the run's exit status. */
int supervise(const struct supervision *supervision);
