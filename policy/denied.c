#include "policy/denied.h"

#include <bsd/string.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <limits.h>

#include "base/file.h"
#include "base/memory.h"
#include "base/path.h"

enum {
    LINK_SEARCH_LIMIT = 100000
};

struct resolver {
    struct denied *denied;
    const char *root;
    struct locator locator;
    size_t files_left;
};

/* An overlay has a device of its own, and puts the number of the layer in an inode's top bits. */
static char *identity_of(const struct stat *status)
{
    return text_format("%lx %lx %lx.%lx", status->st_ino << 8, status->st_size,
                       status->st_mtim.tv_sec, status->st_mtim.tv_nsec);
}

static void find_links(struct resolver *resolver, int parent, const char *name)
{
    struct stat status;
    if (!resolver->files_left || fstatat(parent, name, &status, AT_SYMLINK_NOFOLLOW) < 0)
        return;
    resolver->files_left--;
    auto_free char *identity =
        S_ISREG(status.st_mode) && status.st_nlink > 1 ? identity_of(&status) : NULL;
    if (identity)
        map_add(&resolver->denied->linked, identity);
    auto_strings struct strings names = {0};
    auto_close int directory = S_ISDIR(status.st_mode) ? directory_open(parent, name) : -1;
    if (directory >= 0)
        directory_list(directory, &names);
    for (size_t i = 0; i < names.count; i++)
        find_links(resolver, directory, names.items[i]);
}

/* To deny a link is to deny what it leads to. */
static void add_path(struct resolver *resolver, const char *path)
{
    struct denied *denied = resolver->denied;
    auto_free char *located = locator_locate(&resolver->locator, path);
    struct stat status;
    bool exists = lstat(located, &status) == 0;
    auto_free char *target = exists && S_ISLNK(status.st_mode) ? realpath(located, NULL) : NULL;
    map_add(&denied->paths, path_strip_root(located, resolver->root));
    if (target)
        map_add(&denied->paths, path_strip_root(target, resolver->root));
    if (!target && (!exists || S_ISLNK(status.st_mode)))
        return;
    strings_add(&denied->existing, path_strip_root(target ? target : located, resolver->root));
    if (!S_ISREG(status.st_mode) || status.st_nlink > 1)
        find_links(resolver, AT_FDCWD, target ? target : located);
}

static void add_pattern(struct resolver *resolver, const char *pattern, const char *wildcard)
{
    const char *rest = memrchr(pattern, '/', wildcard - pattern);
    auto_free char *probe = text_format("%.*s/x", (int)(rest - pattern), pattern);
    auto_free char *directory = locator_locate(&resolver->locator, probe);
    path_pop(directory);
    struct map_entry *entry =
        map_add(&resolver->denied->patterns, path_strip_root(directory, resolver->root));
    if (!entry->value)
        entry->value = allocate(sizeof(struct strings));
    strings_add(entry->value, rest);
}

static void add_reading(struct resolver *resolver, const char *pattern, size_t literal)
{
    auto_strings struct strings matches = {0};
    const char *wildcard = strpbrk(pattern + literal, PATH_WILDCARDS);
    if (wildcard)
        add_pattern(resolver, pattern, wildcard);
    path_glob(&matches, pattern, literal);
    for (size_t i = 0; i < matches.count; i++)
        add_path(resolver, matches.items[i]);
}

/* Every reading counts, or a file named "*.pem" would lift the ban on all the others. */
void denied_resolve(struct denied *denied, const struct strings *patterns, const char *root,
                    bool with_links)
{
    struct resolver resolver = {denied, root, .files_left = with_links ? LINK_SEARCH_LIMIT : 0};
    for (size_t i = 0; i < patterns->count; i++) {
        auto_free char *pattern = path_join(root, patterns->items[i]);
        size_t literal = 0;
        do
            add_reading(&resolver, pattern, literal);
        while (path_next_reading(pattern, &literal));
    }
    strings_sort_unique(&denied->existing);
    locator_free(&resolver.locator);
}

static bool matches_pattern(const struct denied *denied, const char *path)
{
    char above[PATH_MAX];
    strlcpy(above, path, sizeof above);
    while (path_pop(above)) {
        const struct map_entry *entry = map_find(&denied->patterns, above);
        const struct strings *rests = entry ? entry->value : NULL;
        for (size_t i = 0; rests && i < rests->count; i++)
            if (fnmatch(rests->items[i], path + (above[1] ? strlen(above) : 0),
                        FNM_PATHNAME | FNM_LEADING_DIR) == 0)
                return true;
    }
    return false;
}

bool denied_matches(const struct denied *denied, const char *real_path)
{
    return map_find_ancestor(&denied->paths, real_path) ||
           (denied->patterns.count && matches_pattern(denied, real_path));
}

bool denied_is_linked_to(const struct denied *denied, const struct stat *status)
{
    auto_free char *identity = identity_of(status);
    return map_find(&denied->linked, identity);
}

void denied_free(struct denied *denied)
{
    MAP_FOREACH(entry, &denied->patterns)
        strings_free(entry->value);
    map_free_with_values(&denied->patterns);
    map_free(&denied->paths);
    map_free(&denied->linked);
    strings_free(&denied->existing);
}
