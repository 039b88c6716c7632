/* One run, from the plan of the sandbox to the last record. */
#pragma once

#include <sys/resource.h>

#include "policy/policy.h"
#include "shm/rings.h"
#include "tracer/events.h"

struct run {
    struct blueprint blueprint; /* without a workspace, there is no sandbox */
    const struct options *options;
    struct rings *rings;
    pid_t supervisor; /* shadow-os, or 0 if the tracer is alone */

    /* Called once the sandbox has been forked, when threads are safe to start. May be NULL. */
    int (*on_forked)(void *context, struct error *error);
    void *context;

    /* The outcome. */
    enum end_reason end_reason;
    unsigned stragglers;
    struct rusage usage; /* of the sandbox */
};

/* Takes over the policy, says what went wrong if anything did, and returns the exit status. */
int run_command(struct run *run, struct policy *policy);
