/* How overlayfs writes things down in an upper layer that is mounted with `userxattr`. */
#pragma once

#include <stdbool.h>
#include <sys/stat.h>

/* The overlay's own attributes, which are never committed. */
#define UPPER_ATTRIBUTE_PREFIX "user.overlay."

/* A whiteout stands for a path that was removed. */
static inline bool upper_is_whiteout(const struct stat *status)
{
    return S_ISCHR(status->st_mode) && status->st_rdev == 0;
}

/* An opaque directory was removed and made again: nothing of the old one shows through. */
bool upper_is_opaque(int directory);

/* These return -errno on failure. */
int upper_set_opaque(int directory);
int upper_clear_opaque(int directory);
int upper_make_whiteout(int directory, const char *name);

/* Whether an attribute says something that a copy of the layer has to say too. */
bool upper_is_mark(const char *attribute);

/* Each overlay needs an upper directory before the program starts. Such scaffolding is marked with
 * the mode and owner that it was given, so that it is no change while it keeps them, whatever the
 * host does to the real directory. */
int upper_mark_scaffolding(int directory);
bool upper_is_scaffolding(int directory);

enum upper_state {
    UPPER_ABSENT,   /* the host's version shows */
    UPPER_MERGED,   /* a directory, through which the host's shows */
    UPPER_REPLACED, /* the path, or a directory above it, was removed or replaced */
};

/* What a workspace, given by its directory, has done to a path. */
enum upper_state upper_look(int workspace, const char *path);
