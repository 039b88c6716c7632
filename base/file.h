/* Whole files and whole directories. These return -errno on failure. */
#pragma once

#include <stdbool.h>
#include <sys/stat.h>

#include "base/strings.h"

static inline bool file_is_same(const struct stat *a, const struct stat *b)
{
    return a->st_dev == b->st_dev && a->st_ino == b->st_ino;
}

/* Whether there is such an entry, even if it is a link to nowhere. */
bool file_exists(int directory, const char *path);

/* Makes an empty file, unless there is one, and syncs the directory that it is in. */
int file_mark(int directory, const char *name);

/* Gives a file a new text in one step, with its old mode, so that a reader or a full disk finds it
 * whole. */
int file_replace(const char *path, const char *text);

/* Opens an output that only its owner may read. A file that was there loses its wider mode. */
int file_create_private(const char *path);

int file_write_all(int fd, const void *data, size_t size);

/* Reads until `size` bytes or the end. Returns how many. */
ssize_t file_read_full(int fd, void *buffer, size_t size);

/* Reads the start of a file into a buffer and ends it with a NUL. Returns the length. */
ssize_t file_read_start(int directory, const char *path, char *buffer, size_t size);

/* Reads all that is left into a new string. -EFBIG past `limit`. Returns the length. */
ssize_t file_read_all(int fd, size_t limit, char **contents);

/* Writes to a file that exists, such as a setting in /proc. */
int file_write_setting(const char *directory, const char *name, const char *text);

/* Reads a link into a buffer and ends it with a NUL. Returns the length. */
ssize_t file_read_link(int directory, const char *path, char *buffer, size_t size);

/* Copies the contents of one regular file into an empty one: shared if the filesystem can, and with
 * holes left as holes. */
int file_copy_contents(int from, int to);

/* Opens /dev/null on each standard descriptor that is closed, so that no file of ours lands there.
 */
void file_fill_standard_descriptors(void);

/* Lets this process hold as many descriptors as it may: a walk holds some for each level. */
void file_raise_descriptor_limit(void);

/* Opens a path that stays below `directory` and has no link anywhere in it. */
int file_open_without_links(int directory, const char *path, int flags);

/* Opens a directory for reading, unless its last component is a link. */
int directory_open(int parent, const char *path);

/* Adds the names in a directory, sorted, without "." and "..". */
int directory_list(int directory, struct strings *names);

/* Makes a directory and those above it that are missing. */
int directory_make(int parent, const char *path, mode_t mode);

/* Removes a file, or a tree of any depth. What is not there counts as removed. */
int directory_remove(int parent, const char *name);
