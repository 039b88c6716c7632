/* Finds the secret files that a run has to hide. */
#pragma once

#include "tracer/sandbox/mount_table.h"
#include "tracer/sandbox/secret_places.h"

struct secrets {
    struct map hidden; /* real path to struct secret_place, or to NULL for our own state */
    struct map absent; /* the same, for places that hold nothing that the program could read */
};

struct secret_search {
    const struct mount_table *mounts;
    const char *root;              /* vfs.root_dir */
    const struct strings *reveal;  /* glob patterns */
    const struct strings *private; /* hidden, whatever is revealed */
};

void secrets_find(struct secrets *secrets, const struct secret_search *search);
void secrets_free(struct secrets *secrets);
