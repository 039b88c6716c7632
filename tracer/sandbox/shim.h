/* Builds the shim from a layout, and the directories of the workspace that the overlays need. */
#pragma once

#include "tracer/sandbox/layout.h"

int shim_build(const struct layout *layout, int shim, struct error *error);

/* An overlay's root takes its owner and mode from the upper directory, so those are stand-ins too.
 */
int shim_prepare_upper(const struct layout *layout, int workspace, struct error *error);
