/* Reaches the paths of a change set in one tree, the host's or a workspace's, without following any
 * link. It keeps the last directory open, which in the order of a walk is nearly always the next.
 */
#pragma once

#include <sys/stat.h>

#include "base/cleanup.h"

/* A directory entry and what lstat said of it. Its mode is 0 if there is none. */
struct entry {
    int directory;
    const char *name;
    struct stat status;
};

/* Opens a regular file or a directory for reading, or returns -errno. It follows no link, and does
 * not wait if a FIFO has taken the file's place. */
int entry_open(const struct entry *entry);

struct cursor {
    int root;
    char *parent_path;
    int parent;
};

#define CURSOR_CLOSED ((struct cursor){-1, NULL, -1})
#define auto_cursor CLEANUP(cursor_close)

/* If the tree cannot be opened, every lookup says why. */
struct cursor cursor_open(int directory, const char *tree);
struct cursor cursor_open_host(void);

/* The directory that a path is in, or -errno. It stays open until the cursor moves. */
int cursor_parent(struct cursor *cursor, const char *path);

/* A missing entry, or a missing parent, is no failure. A link or a file on the way is: -ELOOP or
 * -ENOTDIR. */
int cursor_find(struct cursor *cursor, const char *path, struct entry *entry);

void cursor_close(struct cursor *cursor);
