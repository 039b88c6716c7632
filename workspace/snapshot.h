/* Snapshots. Each is a directory with the layout of a workspace, inside the workspace. */
#pragma once

#include "workspace/workspace.h"

/* The workspace must be locked, or its run frozen. `thaw` is called, once, when its files have been
 * read. */
int snapshot_save(const struct workspace *workspace, const char *name, bool replace,
                  void (*thaw)(void), struct error *error);

/* With the lock: replaces the workspace's changes with a snapshot's. */
int snapshot_restore(struct workspace *workspace, const char *name, struct error *error);

/* With the lock: finishes a restore that was killed. */
int snapshot_finish_restore(struct workspace *workspace, struct error *error);

/* Gives the workspace's verdict to the snapshots that were taken during its latest run. */
int snapshot_pass_on_verdict(const struct workspace *workspace, struct error *error);

void snapshot_list(const struct workspace *workspace, struct strings *names);
