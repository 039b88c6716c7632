/* A workspace: the copy-on-write state of one or more runs. docs/formats.md has its layout. */
#pragma once

#include "workspace/manifest.h"
#include "workspace/store.h"

#define WORKSPACE_UPPER "upper" /* one tree that mirrors /, shared by all the overlays of a run */
#define WORKSPACE_WORK "work"   /* the overlays' scratch space, for the length of a run */

struct workspace {
    char *path;
    const char *name;
    int directory;
    int lock; /* held by a run, and by any command that changes the workspace */
    struct manifest manifest;
};

#define WORKSPACE_CLOSED ((struct workspace){.directory = -1, .lock = -1})
#define auto_workspace CLEANUP(workspace_close)

/* Checks the name of a workspace or a snapshot. */
int workspace_check_name(const char *name, struct error *error);

/* Opens a workspace for a run of `command`, and locks it. It is made if need be; without a name, it
 * is a new one. */
int workspace_begin(struct workspace *workspace, const struct store *store, const char *name,
                    char *const *command, struct error *error);

/* Opens the workspace of a run that another process began, from its lock. */
int workspace_join(struct workspace *workspace, int lock, struct error *error);

/* Opens a workspace, without a lock. One whose manifest is damaged fails, but is open enough to be
 * locked and removed. */
int workspace_open(struct workspace *workspace, const struct store *store, const char *name,
                   struct error *error);

/* Fails if the workspace is in use. */
int workspace_lock(struct workspace *workspace, struct error *error);
bool workspace_is_in_use(const struct workspace *workspace);

/* Records what this run hides. What an earlier run hid and then covered over stays on record. */
int workspace_set_hidden(struct workspace *workspace, const struct strings *hidden,
                         struct error *error);

/* Tidies up after a run, or removes the workspace if it is not to be kept. */
int workspace_end(struct workspace *workspace, bool keep, struct error *error);

/* Removes the workspace if no program has ever run in it. */
void workspace_abandon(struct workspace *workspace);

/* Where the workspace keeps its version of a path. */
char *workspace_stored_path(const struct workspace *workspace, const char *path);

void workspace_close(struct workspace *workspace);
