/* The layer that holds the decoys. It lies above the shim, whose whiteouts keep the real secrets
 * from showing through a decoy's directory. */
#pragma once

#include "tracer/sandbox/decoys.h"
#include "tracer/sandbox/layout.h"

/* Plans the layer as a layout of its own, and drops the decoys for which there is no place. */
void decoy_layer_plan(struct layout *layer, const struct layout *layout,
                      const struct layout_request *request, struct decoys *decoys);
