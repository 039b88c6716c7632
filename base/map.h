/* An ordered map from strings to pointers. A program chooses the keys, so this is a balanced tree,
 * which has no bad inputs. */
#pragma once

#include <bsd/sys/tree.h>
#include <stddef.h>

#include "base/cleanup.h"

struct map_entry {
    RB_ENTRY(map_entry) link;
    void *value;
    const char *key;
};

struct map {
    RB_HEAD(map_tree, map_entry) tree;
    size_t count;
};

#define auto_map CLEANUP(map_free)

#define MAP_FOREACH(entry, map)                                                                    \
    for (struct map_entry * (entry) = map_first(map); (entry); (entry) = map_next(entry))

struct map_entry *map_find(const struct map *map, const char *key);

/* Finds the key, or adds a copy of it with a NULL value. */
struct map_entry *map_add(struct map *map, const char *key);

/* Finds the longest key that is this absolute path or a directory above it. */
struct map_entry *map_find_ancestor(const struct map *map, const char *path);

/* Finds the first key that lies strictly below this directory. */
struct map_entry *map_find_descendant(const struct map *map, const char *directory);

struct map_entry *map_first(const struct map *map);
struct map_entry *map_next(struct map_entry *entry);

/* Returns the value that the key had, or NULL. */
void *map_remove(struct map *map, const char *key);

/* The first leaves the values to the caller; the second passes each to free(). */
void map_free(struct map *map);
void map_free_with_values(struct map *map);
