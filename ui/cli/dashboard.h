/* Opens shadow-ui, and stays to put the terminal right if that dies. */
#pragma once

#include "ui/invocation.h"

/* Whether there is a terminal for it, and no --headless. */
bool dashboard_is_possible(const struct options *options);

/* `purpose` is a hidden option, or NULL; `command` may be NULL too. Returns the exit status. */
int dashboard_open(const struct invocation *invocation, const char *purpose,
                   const struct strings *command);
