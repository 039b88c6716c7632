/* Our other programs, which are installed beside the one that is running. */
#pragma once

#include <sys/types.h>

#include "base/error.h"
#include "base/strings.h"

int sibling_find(const char *name, char **path, struct error *error);

/* Starts the one that argv names. It gets `descriptors` under the numbers from 0, with /dev/null
 * for a -1, and no others. It keeps our signal mask. Returns its pid. */
pid_t sibling_spawn(const struct strings *argv, char *const *variables, const int *descriptors,
                    int count, struct error *error);
