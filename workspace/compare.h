/* Compares two files of the same type. */
#pragma once

#include "workspace/cursor.h"

/* The change flags for how `stored` differs from `real`. Times do not count. What cannot be read
 * counts as different. */
unsigned compare_entries(const struct entry *stored, const struct entry *real);
