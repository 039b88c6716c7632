/* Takes hold of a process that is running. Nothing about it is changed, not even its affinity, so
 * the kernel can let go of it at any moment, however we end. */
#pragma once

#include "tracer/crew.h"

int attach_process(struct crew *crew, const char *text, struct error *error);
