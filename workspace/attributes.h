/* The extended attributes that belong to a file: the user's own, ACLs and capabilities. The
 * overlay's bookkeeping and the host's security labels do not. */
#pragma once

#include <stdbool.h>

/* Whether every attribute of the first open file is the same on the second. */
bool attributes_contained(int these, int those);
