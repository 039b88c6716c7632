/* Shared paths: the host's own files, writable, at the same paths inside. */
#pragma once

#include "base/error.h"
#include "base/map.h"
#include "base/strings.h"

/* Turns the policy's patterns into real paths, none inside another. */
int shares_find(const struct strings *patterns, const struct map *hidden, struct strings *shares,
                struct error *error);

/* Mounts them below the working directory, which is the new root. The `read_only` files in them
 * stay so. `stage` is a scratch tmpfs. */
int shares_mount(const struct strings *shares, const struct map *hidden,
                 const struct strings *read_only, int stage, struct error *error);
