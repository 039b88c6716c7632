#include "base/map.h"

#include <bsd/string.h>
#include <limits.h>

#include "base/memory.h"
#include "base/path.h"

static int compare_keys(const struct map_entry *a, const struct map_entry *b)
{
    return strcmp(a->key, b->key);
}

RB_GENERATE_INTERNAL(map_tree, map_entry, link, compare_keys, __attribute__((unused)) static)

/* The tree's functions take no const, even those that only look. */
static struct map_tree *tree_of(const struct map *map)
{
    return (struct map_tree *)&map->tree;
}

struct map_entry *map_find(const struct map *map, const char *key)
{
    return RB_FIND(map_tree, tree_of(map), &(struct map_entry){.key = key});
}

struct map_entry *map_add(struct map *map, const char *key)
{
    struct map_entry *entry = map_find(map, key);
    if (entry)
        return entry;
    size_t size = strlen(key) + 1;
    entry = allocate(sizeof *entry + size);
    entry->key = memcpy(entry + 1, key, size);
    RB_INSERT(map_tree, &map->tree, entry);
    map->count++;
    return entry;
}

struct map_entry *map_find_ancestor(const struct map *map, const char *path)
{
    char ancestor[PATH_MAX];
    if (map->count == 0)
        return NULL;
    strlcpy(ancestor, path, sizeof ancestor);
    do {
        struct map_entry *entry = map_find(map, ancestor);
        if (entry)
            return entry;
    } while (path_pop(ancestor));
    return NULL;
}

struct map_entry *map_find_descendant(const struct map *map, const char *directory)
{
    /* No name sorts before this one. */
    auto_free char *lowest = path_join(directory, "\1");
    struct map_entry *entry = RB_NFIND(map_tree, tree_of(map), &(struct map_entry){.key = lowest});
    return entry && path_is_within(entry->key, directory) ? entry : NULL;
}

struct map_entry *map_first(const struct map *map)
{
    return RB_MIN(map_tree, tree_of(map));
}

struct map_entry *map_next(struct map_entry *entry)
{
    return RB_NEXT(map_tree, NULL, entry);
}

void *map_remove(struct map *map, const char *key)
{
    auto_free struct map_entry *entry = map_find(map, key);
    if (!entry)
        return NULL;
    RB_REMOVE(map_tree, &map->tree, entry);
    map->count--;
    return entry->value;
}

static void free_subtree(struct map_entry *entry)
{
    if (!entry)
        return;
    free_subtree(RB_LEFT(entry, link));
    free_subtree(RB_RIGHT(entry, link));
    free(entry);
}

void map_free(struct map *map)
{
    free_subtree(RB_ROOT(&map->tree));
    *map = (struct map){0};
}

void map_free_with_values(struct map *map)
{
    MAP_FOREACH(entry, map)
        free(entry->value);
    map_free(map);
}
