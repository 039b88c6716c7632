/* Turns the paths that one run used into a short list that will also hold for the next. */
#pragma once

#include "base/map.h"
#include "base/strings.h"

/* Adds to `granted`, which may hold an earlier policy's paths, and leaves no path inside another.
 * What `covered` grants is left out. It looks at the host to tell what is temporary. */
void generalize_paths(const struct map *used, const char *home, const struct strings *covered,
                      bool for_writing, struct strings *granted);
