/* Jobs that another of our programs does, because it has the library for them. Each waits for it,
 * and returns its exit status. */
#pragma once

#include "ui/invocation.h"

/* Shows the unified diffs for some paths of a workspace. */
int helper_show_diff(const struct invocation *invocation, const char *workspace,
                     const struct strings *paths);

/* Says what is wrong with a policy's own YARA rules, if anything. */
int helper_check_signatures(const struct policy *policy);

/* Writes a recording's report to a descriptor. */
int helper_replay(const struct options *options, const char *path, int output);
