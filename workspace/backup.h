/* Keeps the real files that a transaction replaces, in a tree with the form of an upper layer. On
 * the same filesystem a backup is a hard link, so that an undo gives back the very same file. These
 * return -errno on failure. */
#pragma once

#include "workspace/copy.h"

struct backup {
    struct cursor tree;
    dev_t device;
    bool as_workspace; /* the tree is to be run in: it gets whiteouts, and shares no file */
    struct copier copier;
};

int backup_open(struct backup *backup, int directory, bool as_workspace);

/* Before anything has changed: does all that takes space. */
int backup_prepare(struct backup *backup, const char *path, const struct entry *real);

/* Right before the real file goes. Linking moves its ctime, so that waits until now. */
int backup_complete(struct backup *backup, const char *path, const struct entry *real);

void backup_close(struct backup *backup);
