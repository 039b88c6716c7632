/* Runs shadow-diff, which is apart so that a run does not load libgit2. */
#pragma once

#include "ui/invocation.h"

/* Shows the unified diffs for some paths of a workspace, and returns the exit status. */
int show_diff(const struct invocation *invocation, const char *workspace,
              const struct strings *paths);
