/* Which files were renamed. An upper layer shows a rename only as a deletion and a creation, so the
 * tracer keeps a log of the calls, and this pairs the two halves. */
#pragma once

#include "workspace/change.h"

#define RENAMES_FILE "renames" /* pairs of real paths, each ending in a NUL */

/* Opens a workspace's log to add to it. NULL on failure. */
FILE *renames_open(int workspace);
void renames_add(FILE *log, const char *old_path, const char *new_path);

void renames_pair(int workspace, struct changes *changes);
