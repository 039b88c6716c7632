/* Starts the tracer and the analyzer, passes the caller's signals on, and sees to it that neither
 * goes on without the other. */
#pragma once

#include "policy/options.h"
#include "shm/rings.h"

struct supervision {
    const struct options *options;
    const struct strings *command;
    bool testing;
    struct rings *rings;
    int workspace_lock;
};

/* Returns the run's exit status. */
int supervise(const struct supervision *supervision);
