/* The state directory, which holds the workspaces. */
#pragma once

#include "base/error.h"
#include "base/strings.h"

struct store {
    char *path;       /* real, so without links */
    bool is_default;  /* then all of it is ours */
    char *workspaces; /* the directory in it that holds them */
};

#define auto_store CLEANUP(store_close)

/* Finds the state directory: `configured`, or the default if that is NULL. It may not exist yet. */
int store_locate(struct store *store, const char *configured, struct error *error);

/* Makes the state directory, and checks that an overlay can keep its changes there. */
int store_prepare(const struct store *store, struct error *error);

/* Adds the paths that no program may see or have committed: those of this store and the default. */
void store_private_paths(const struct store *store, struct strings *paths);

/* Adds the names of the workspaces, the one with the latest run first. */
int store_list(const struct store *store, struct strings *names, struct error *error);

/* Takes a directory out of the store at once, and then removes what is in it. */
int store_remove(const char *path, struct error *error);

/* Finishes the removals that were interrupted. */
void store_sweep(const struct store *store);

void store_close(struct store *store);
