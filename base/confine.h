/* For our own processes that read hostile bytes: each gives up what it does not need. Threads that
 * exist already keep their access to files. */
#pragma once

#include <stdint.h>

#include "base/error.h"

/* Leaves it only these of the first 32 capabilities, and no way to gain any. */
int confine_privileges(uint32_t kept, struct error *error);

/* Leaves this process no capabilities, no way to gain any, and no file that is not open already. */
int confine_files(struct error *error);

/* Every call but these, and those that any threaded program makes, fails from now on. */
int confine_calls(const char *names, struct error *error);
