/* Takes hold of a process that is running. Nothing about it is changed, not even its affinity, so
 * the kernel can let go of it at any moment, however we end. */
#pragma once

#include "tracer/lane.h"

int attach_process(struct lane *lane, const char *pid, struct error *error);
