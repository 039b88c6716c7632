/* The journal for renaming an old directory. An overlay cannot do that, so the sandbox first moves
 * all that is in it to a new sibling, and puts the sibling in its place. If the run is killed half
 * way, the journal says which two directories belong together. */
#pragma once

#include "workspace/workspace.h"

#define REBUILD_SIBLING ".shadow-os-moving"

/* `path` is the directory's real path. Returns -errno on failure. */
int rebuild_begin(int workspace, const char *path);
void rebuild_end(int workspace);

/* Once the overlays are gone: moves everything back, if a rebuild was cut short. */
int rebuild_recover(const struct workspace *workspace, struct error *error);
