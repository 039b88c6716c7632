/* Opens shadow-ui, serves its requests, and puts the terminal right if it dies. */
#pragma once

#include "ui/invocation.h"

/* Whether there is a terminal for it, and no --headless. */
bool dashboard_is_possible(const struct options *options);

/* For the operands' command, the options' `watching` or `replaying`, or else a prompt. Returns the
 * exit status. */
int dashboard_open(const struct invocation *invocation);
