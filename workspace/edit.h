/* Alters the upper layer of an idle, unsettled workspace. These return -errno on failure. */
#pragma once

#include "workspace/cursor.h"
#include "workspace/workspace.h"

/* Drops what the workspace has at a path, so that the real file shows again. -ENOTDIR if the
 * program put a file in the place of a directory on the way. */
int edit_release(const struct workspace *workspace, const char *path);

/* Drops the whiteout at a path, if it has one of its own. */
int edit_drop_whiteout(struct cursor *upper, const char *path);

/* Drops all changes. */
int edit_clear(const struct workspace *workspace);

/* Whether another upper layer can be merged in, because no path has a change in both. */
bool edit_can_merge(const struct workspace *workspace, int other_parent);

/* Moves in the upper layer that `other_parent` holds. It can be repeated after a crash. */
int edit_merge(const struct workspace *workspace, int other_parent);
