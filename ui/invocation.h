/* What every subcommand is given. */
#pragma once

#include "policy/policy.h"
#include "workspace/store.h"

struct invocation {
    struct options options;
    struct strings operands; /* a run's command, paths, or a name */
    struct policy *policy;
    struct store store;
};

int invocation_load_policy(struct invocation *invocation, struct error *error);

/* Loads the policy and finds the state directory. */
int invocation_prepare(struct invocation *invocation, struct error *error);
