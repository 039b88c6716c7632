/* A workspace: the copy-on-write state of one or more runs. docs/formats.md has its layout. */
#pragma once

#include <sys/un.h>

#include "workspace/manifest.h"
#include "workspace/store.h"

#define WORKSPACE_UPPER "upper" /* one tree that mirrors /, shared by all the overlays of a run */
#define WORKSPACE_WORK "work"   /* the overlays' scratch space, for the length of a run */
#define WORKSPACE_LEDGER "changes"
#define WORKSPACE_INCOMING "incoming" /* a snapshot that is being restored */
#define WORKSPACE_SYNCED "synced"     /* exists if nothing has been written since a sync */

/* The sockets of a live run: to hold it still, and to watch it. */
#define WORKSPACE_FREEZER "freezer"
#define WORKSPACE_VIEW "view"

struct workspace {
    char *path;
    const char *name;
    int directory;
    int lock;                 /* held by a run, and by any command that changes the workspace */
    struct manifest manifest; /* all zero until a run has begun */
    bool is_new;
    bool was_incomplete; /* workspace_may_be_incomplete(), before this run began */
};

#define WORKSPACE_CLOSED ((struct workspace){.directory = -1, .lock = -1})
#define auto_workspace CLEANUP(workspace_close)

/* Checks the name of a workspace or a snapshot. */
int workspace_check_name(const char *name, struct error *error);

/* Opens a workspace and locks it, and makes it if need be. Without a name it is a new one, named
 * after the program. */
int workspace_create(struct workspace *workspace, const struct store *store, const char *name,
                     const char *program, struct error *error);

/* Opens the workspace of a run that another process began, from its lock. */
int workspace_join(struct workspace *workspace, int lock, struct error *error);

/* Opens a workspace, without a lock. One whose manifest is damaged fails, but is open enough to be
 * locked and removed. */
int workspace_open(struct workspace *workspace, const struct store *store, const char *name,
                   struct error *error);

/* Fails if the workspace is in use. */
int workspace_lock(struct workspace *workspace, struct error *error);
bool workspace_is_in_use(const struct workspace *workspace);

int workspace_sync(const struct workspace *workspace, struct error *error);

/* Whether the host has rebooted since the workspace was last written without a sync. */
bool workspace_may_be_incomplete(const struct workspace *workspace);

struct sockaddr_un workspace_socket_address(const struct workspace *workspace, const char *name);

/* A name that no workspace has yet, after a program. */
char *workspace_new_name(const struct store *store, const char *program);

/* Where the workspace keeps its version of a path. */
char *workspace_stored_path(const struct workspace *workspace, const char *path);

void workspace_close(struct workspace *workspace);
