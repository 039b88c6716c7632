/* What all commands that run a program share. */
#pragma once

#include "ui/cli/supervisor.h"
#include "ui/invocation.h"

/* Makes the rings and the workspace, which it fills in, and returns the exit status. */
int run_supervised(struct invocation *invocation, struct supervision supervision);
