/* The host's mounts, from /proc/self/mountinfo. */
#pragma once

#include "base/error.h"
#include "base/map.h"
#include "base/strings.h"

struct host_mount {
    const char *id;
    const char *stands_on; /* the id of the mount beneath all those at this point */
    const char *device;
    const char *root; /* the directory of that device that is mounted */
    const char *point;
    const char *type;
    unsigned long flags; /* MS_RDONLY and MS_NOEXEC */
};

struct mount_table {
    char *text;          /* which the mounts point into */
    struct map by_point; /* of struct host_mount; where they are stacked, the topmost */
};

#define auto_mount_table CLEANUP(mount_table_free)

int mount_table_read(struct mount_table *table, struct error *error);

/* Takes over the text. */
void mount_table_parse(struct mount_table *table, char *text);

/* The mount that a path lies on, or NULL in a chroot that has none above it. */
const struct host_mount *mount_table_find(const struct mount_table *table, const char *path);

/* Adds the other paths at which bind mounts show a path, or a part of it. */
void mount_table_aliases(const struct mount_table *table, const char *path,
                         struct strings *aliases);

void mount_table_free(struct mount_table *table);
