/* Path names. Unless a function says otherwise, it looks at the text alone, and a path is absolute
 * and normal: no ".", no "..", no doubled or trailing slash. */
#pragma once

#include <stdbool.h>

#include "base/strings.h"

/* Whether `path` is `directory` or lies below it. */
bool path_is_within(const char *path, const char *directory);
bool path_is_within_any(const char *path, const struct strings *directories);
bool path_holds_any(const char *directory, const struct strings *paths);

/* The path as it is seen with `root` for /. One that lies outside the root comes back as it is. */
const char *path_strip_root(const char *path, const char *root);

/* The order of a walk: by name, with a directory right before what is in it. */
int path_compare(const char *a, const char *b);

char *path_join(const char *directory, const char *name);
char *path_parent(const char *path);
const char *path_name(const char *path);

/* Drops the last component in place. Returns false at the root. */
bool path_pop(char *path);

/* The same path for use with a descriptor of its root: "a/b", or "." for the root itself. */
const char *path_relative(const char *path);

/* Makes any absolute path normal, in place. */
void path_normalize(char *path);

/* Makes any path absolute and normal, against the working directory. NULL if that is gone. */
char *path_absolute(const char *path);

/* Like path_absolute(), and follows the links among the directories that exist. The last component
 * is left alone: it names the link and not its target. */
char *path_locate(const char *path);

/* path_locate() for a long list of absolute paths, in which neighbours share a directory. */
struct locator {
    char *parent, *real_parent;
};

char *locator_locate(struct locator *locator, const char *path);
void locator_free(struct locator *locator);

#define PATH_WILDCARDS "*?["

/* Adds what a glob pattern matches, dot files too, with its first `literal` bytes taken as they
 * are. A plain name is added whether or not it exists. */
void path_glob(struct strings *list, const char *pattern, size_t literal);

/* A name such as "[id]" can be read in two ways. If the next one with a wildcard exists as it is
 * written, this moves `*literal` past it. */
bool path_next_reading(const char *pattern, size_t *literal);

/* Adds the path that exists as it is written, or else what it matches in any reading. */
void path_add_matches(struct strings *list, const char *pattern);

/* Adds the real path of something that exists. NULL adds nothing either. */
void path_add_real(struct strings *list, const char *path);

/* $HOME, or else the account's home. NULL if there is neither. */
const char *path_home(void);
const char *path_account_home(void);

/* "shadow-os" below the directory in an XDG variable, or below its default in the home. */
char *path_xdg(const char *variable, const char *below_home);

/* The name under which /proc offers one of our descriptors. */
struct fd_path {
    char text[32];
};

struct fd_path path_of_fd(int fd);
