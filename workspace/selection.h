/* Chooses a part of a change set, by marking its entries CHANGE_CHOSEN. */
#pragma once

#include "workspace/change.h"

/* Chooses every change at and below these paths, as the user typed them, or all if there are none.
 * Returns the first path that matches no change, or NULL. */
const char *selection_add_paths(struct changes *changes, const struct strings *paths);

/* Chooses one entry, and all below it if it is a tree that came or went. */
void selection_add(struct changes *changes, struct change *change);

/* Adds the new name of each rename whose old name is chosen. */
void selection_add_halves(struct changes *changes);

/* Adds what cannot be parted from the choice: the other half of each rename, and all that is in a
 * directory that goes. */
void selection_complete(struct changes *changes, bool with_parents);

/* Turns a choice into the plan of a commit. What may never be committed is marked CHANGE_LEFT_OUT
 * and is no longer chosen. The entries that the plan needs besides are marked CHANGE_NEEDED. */
void selection_make_plan(struct changes *changes,
                         bool (*is_protected)(const void *context, const char *path),
                         const void *context);
