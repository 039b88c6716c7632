/* An overlay with an upper layer needs a working directory beside it, which the kernel fills with
 * more directories. */
#pragma once

#include "tracer/sandbox/layout.h"

/* For the layout's node of that number. Returns a descriptor, or -errno. */
int workdirs_make(int workspace, size_t number);

/* Once the overlays are gone. What is left is removed when the workspace is settled. */
void workdirs_remove(int workspace, const struct layout *layout);
