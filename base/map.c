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

static struct map_entry *find_at_or_before(const struct map *map, const char *key)
{
    struct map_entry *found = NULL;
    for (struct map_entry *entry = RB_ROOT(&map->tree); entry;) {
        bool is_after = strcmp(entry->key, key) > 0;
        found = is_after ? found : entry;
        entry = is_after ? RB_LEFT(entry, link) : RB_RIGHT(entry, link);
    }
    return found;
}

/* Every key that sorts between a path and its ancestor begins with that ancestor. So the key just
 * before a path rules out all ancestors that are longer than what the two have in common. */
struct map_entry *map_find_ancestor(const struct map *map, const char *path)
{
    char ancestor[PATH_MAX];
    if (map->count == 0)
        return NULL;
    strlcpy(ancestor, path, sizeof ancestor);
    for (struct map_entry *entry; (entry = find_at_or_before(map, ancestor));) {
        size_t common = 0;
        while (ancestor[common] && ancestor[common] == entry->key[common])
            common++;
        if (!ancestor[common])
            return entry;
        ancestor[common + 1] = '\0';
        if (!path_pop(ancestor))
            break;
    }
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
