/* Makes the sandbox's namespaces, and explains a host that does not allow them. */
#pragma once

#include <sys/types.h>

#include "base/error.h"

/* Like fork(), with the child as pid 1 of new namespaces. The caller must have one thread. */
pid_t namespaces_fork(struct error *error);

/* Explains an errno from making a user namespace, or from the first use of one. */
int namespaces_fail(int failure, struct error *error);
