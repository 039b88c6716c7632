/* Carries out a layout in a new mount namespace, and makes the result the root. */
#pragma once

#include "tracer/sandbox/blueprint.h"

/* A node that turns out not to take an overlay, and that the run can do without, becomes
 * NODE_EMPTY. */
int assemble_root(struct blueprint *blueprint, struct error *error);
