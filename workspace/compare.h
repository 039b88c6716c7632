/* Compares two files of the same type. */
#pragma once

#include <sys/stat.h>

/* A directory entry and what lstat said of it. */
struct entry {
    int directory;
    const char *name;
    struct stat status;
};

/* Opens a regular file or a directory for reading, or returns -errno. It follows no link, and does
 * not wait if a FIFO has taken the file's place. */
int entry_open(const struct entry *entry);

/* The change flags for how `stored` differs from `real`. Times do not count. What cannot be read
 * counts as different. */
unsigned compare_entries(const struct entry *stored, const struct entry *real);
