/* Copies files whole: contents and holes, owner, mode, times and extended attributes. These return
 * -errno on failure. */
#pragma once

#include <stdbool.h>

#include "base/map.h"
#include "workspace/cursor.h"

struct copier {
    bool with_overlay_marks;   /* the copy is itself to be an upper layer */
    bool only_adds_attributes; /* the copy keeps those that the original lacks */
    const struct cursor *tree; /* in which the copies' paths lie; NULL for the host */
    struct map links;          /* the inode of each original with hard links, to its copy's path */
};

#define auto_copier CLEANUP(copier_free)

/* Copies to a name that is free. A directory is made empty and private: copy_metadata() finishes it
 * once it is filled. `path` is the copy's, so that later ones can be linked to it. */
int copy_entry(struct copier *copier, const struct entry *from, int directory, const char *name,
               const char *path);

/* Says that a copy of this file is there already. */
void copier_remember(struct copier *copier, const struct entry *from, const char *path);

/* Between two open files. */
int copy_metadata(const struct copier *copier, int from, const struct stat *status, int to);

/* Between two directories. */
int copy_directory_metadata(const struct copier *copier, const struct entry *from,
                            const struct entry *to);

/* Copies a file, or a directory with all that is in it. */
int copy_tree(struct copier *copier, const struct entry *from, int directory, const char *path);

/* Makes a directory that stands for a real one in an upper layer. */
int copy_as_stand_in(const struct entry *real, int directory, const char *name);

void copier_free(struct copier *copier);
