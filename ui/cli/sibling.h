/* Our other programs, which are installed beside this one. */
#pragma once

#include "ui/invocation.h"

int sibling_find(const char *name, char **path, struct error *error);

/* Shows the unified diffs for some paths of a workspace, and returns the exit status. */
int sibling_show_diff(const struct invocation *invocation, const char *workspace,
                      const struct strings *paths);
