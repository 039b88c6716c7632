/* Compares two files of the same type. */
#pragma once

#include <stdbool.h>

#include "workspace/change.h"
#include "workspace/cursor.h"

/* The change flags for how `stored` differs from `real`. Times do not count. What cannot be read
 * counts as different. A stand-in never had the real directory's attributes, so it cannot have lost
 * them. */
unsigned compare_entries(const struct entry *stored, const struct entry *real, bool is_stand_in);

/* Whether two regular files are alike in all of that, and in their times too. */
bool compare_are_twins(const struct entry *stored, const struct entry *real);

/* Whether the real file is what the change would make it. `stored` is the tree with its version. */
bool compare_is_applied(const struct change *change, struct cursor *stored,
                        const struct entry *real);
