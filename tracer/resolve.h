/* Follows the links in a path as the program would, from outside the sandbox. */
#pragma once

#include <limits.h>

#include "shm/record.h"

/* `root` is the sandbox's. The part of the path that does not exist is taken as it is written.
 * Returns the length of the result, or 0. */
size_t resolve_path(int root, const struct record_path *path, bool follow_last,
                    char real[PATH_MAX]);
