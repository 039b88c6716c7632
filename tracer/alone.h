/* shadow-tracer without shadow-os: it makes its own workspace and ring, and drains the ring itself,
 * into a recording if one is asked for. */
#pragma once

#include "policy/policy.h"

/* Takes over the policy, and returns the exit status. */
int alone_run(const struct options *options, struct policy *policy, char *const *command);
