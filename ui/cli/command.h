/* What every subcommand is given, and the subcommands. Each returns the exit status. */
#pragma once

#include "policy/policy.h"
#include "workspace/store.h"

struct invocation {
    struct options options;
    struct strings operands; /* a run's command, or paths */
    struct policy *policy;
    struct store store;
};

int command_run(struct invocation *invocation);
int command_test(struct invocation *invocation);
int command_diff(struct invocation *invocation);
int command_discard(struct invocation *invocation);
int command_list(struct invocation *invocation);

/* Called before the policy is loaded, since that is one of its checks. */
int command_doctor(struct invocation *invocation);

/* Loads the policy and finds the state directory. */
int invocation_prepare(struct invocation *invocation, struct error *error);
