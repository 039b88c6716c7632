/* The analyzer reads what the program wrote, and recordings from anywhere. So it first gives up
 * what a flaw in a parser could use: it cannot execute, make a socket or trace, and it writes only
 * to the workspace, the rings and the outputs that were asked for. It may still read. */
#pragma once

#include "policy/options.h"
#include "workspace/workspace.h"

/* Call it with one thread. The workspace may be NULL. */
int confine_analyzer(struct options *options, const struct workspace *workspace,
                     struct error *error);
