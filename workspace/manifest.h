/* manifest.json: what a workspace has to remember besides its files. */
#pragma once

#include <stdint.h>

#include "base/error.h"
#include "base/strings.h"

#define MANIFEST_FILE "manifest.json"

struct manifest {
    struct strings command; /* of the latest run, as are the next four */
    char *directory;
    char *home;
    int64_t started; /* nanoseconds since 1970 */
    char *boot;      /* the kernel's id for the boot */

    struct strings hidden;        /* the real paths that the program could not see */
    struct strings denied;        /* the patterns of vfs.deny, as real paths */
    struct strings secret_places; /* where a secret would have been hidden, had there been one */
    struct strings stand_ins;     /* the directories that the sandbox made in place of real ones */
    struct strings decoys;
    bool is_dangerous; /* the verdict on some run */
};

/* Reads the manifest in a directory. -ENOENT if there is none. */
int manifest_read(int directory, struct manifest *manifest, struct error *error);

/* Replaces it atomically. */
int manifest_write(int directory, const struct manifest *manifest, struct error *error);

/* Sets `boot` to the present one. */
void manifest_note_boot(struct manifest *manifest);
bool manifest_is_of_this_boot(const struct manifest *manifest);

void manifest_free(struct manifest *manifest);
