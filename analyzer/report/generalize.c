#include "analyzer/report/generalize.h"

#include <fcntl.h>

#include "base/file.h"
#include "base/memory.h"
#include "base/path.h"

enum {
    MANY_FILES = 8
};

/* Libraries change with each upgrade, and pids with each run. */
static const char *const read_whole[] = {"/usr", "/lib", "/lib64", "/bin", "/sbin", "/sys"};
static const char *const always_whole[] = {"/proc", "/run", "/dev/shm"};

/* NULL for a device, which every policy grants. */
static char *widen(const char *path, bool for_writing)
{
    for (size_t i = 0; i < COUNT_OF(always_whole); i++)
        if (path_is_within(path, always_whole[i]) && !path_is_within(path, "/run/media"))
            return text_copy(always_whole[i]);
    for (size_t i = 0; !for_writing && i < COUNT_OF(read_whole); i++)
        if (path_is_within(path, read_whole[i]))
            return text_copy(read_whole[i]);
    if (text_starts_with(path, "/dev/"))
        return NULL;
    /* The host is as it was before the run, so what it lacks was made by the program. */
    auto_free char *existing = text_copy(path);
    while (!file_exists(AT_FDCWD, existing) && path_pop(existing))
        continue;
    return text_starts_with(path, "/memfd:")
               ? NULL
               : must(realpath(existing, NULL) ?: take_pointer(&existing));
}

static bool may_be_granted_whole(const char *directory, const char *home)
{
    return directory[1] && !(home && path_is_within(home, directory)) &&
           !text_equal(directory, "/etc");
}

/* Returns whether any directory took the place of its entries. */
static bool fold_crowded(struct map *paths, const char *home)
{
    struct map counts = {0};
    bool folded = false;
    MAP_FOREACH(entry, paths) {
        auto_free char *parent = path_parent(entry->key);
        if (map_find_ancestor(paths, parent) || !may_be_granted_whole(parent, home))
            continue;
        struct map_entry *tally = map_add(&counts, parent);
        size_t *count = tally->value = tally->value ? tally->value : allocate(sizeof *count);
        ++*count;
    }
    MAP_FOREACH(tally, &counts)
        if (*(size_t *)tally->value > MANY_FILES)
            folded = map_add(paths, tally->key);
    map_free_with_values(&counts);
    return folded;
}

void generalize_paths(const struct map *used, const char *home, const struct strings *covered,
                      bool for_writing, struct strings *granted)
{
    auto_map struct map paths = {0}, others = {0};
    for (size_t i = 0; i < covered->count; i++)
        if (covered->items[i][1])
            map_add(&others, covered->items[i]);
    MAP_FOREACH(entry, used) {
        auto_free char *wide =
            map_find_ancestor(&paths, entry->key) ? NULL : widen(entry->key, for_writing);
        if (wide && !map_find_ancestor(&others, wide))
            map_add(&paths, wide);
    }
    while (fold_crowded(&paths, home))
        continue;

    for (size_t i = 0; i < granted->count; i++)
        map_add(&paths, granted->items[i]);
    strings_free(granted);
    MAP_FOREACH(entry, &paths) {
        auto_free char *parent = path_parent(entry->key);
        if (!entry->key[1] || !map_find_ancestor(&paths, parent))
            strings_add(granted, entry->key);
    }
}
