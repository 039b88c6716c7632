#include "tracer/sandbox/shares.h"

#include <fcntl.h>

#include "base/file.h"
#include "base/memory.h"
#include "base/path.h"
#include "tracer/sandbox/bind.h"

#define EMPTY_FILE "empty-file"
#define EMPTY_DIRECTORY "empty-directory"

/* Through these the program would reach other processes, devices, or the event ring. */
static bool is_unshareable(const char *path)
{
    auto_free char *parent = path_parent(path);
    return !path[1] || path_is_within(path, "/proc") || path_is_within(path, "/sys") ||
           (path_is_within(path, "/dev") && !path_is_within(parent, "/dev/shm"));
}

int shares_find(const struct strings *patterns, const struct map *hidden, struct strings *shares,
                struct error *error)
{
    auto_strings struct strings real = {0};
    for (size_t i = 0; i < patterns->count; i++) {
        auto_strings struct strings matches = {0};
        size_t before = real.count;
        path_add_matches(&matches, patterns->items[i]);
        for (size_t j = 0; j < matches.count; j++)
            path_add_real(&real, matches.items[j]);
        if (real.count == before)
            return error_set(error, "cannot share %s: it does not exist", patterns->items[i]);
    }
    strings_sort_unique(&real);
    for (size_t i = 0; i < real.count; i++) {
        const struct map_entry *secret = map_find_ancestor(hidden, real.items[i]);
        if (is_unshareable(real.items[i]) || (secret && !secret->value))
            return error_set(error, "cannot share %s: the sandbox has its own", real.items[i]);
        if (secret)
            return error_set(error, "cannot share %s: it is a hidden secret; add --reveal for it",
                             real.items[i]);
        if (!path_is_within_any(real.items[i], shares))
            strings_add(shares, real.items[i]);
    }
    return 0;
}

/* The workspace or the share itself could hold a link on the way. */
static int mount_inside(int from_directory, const char *from, const char *path, bool writable)
{
    auto_free char *above = path_parent(path);
    auto_close int parent =
        file_open_without_links(AT_FDCWD, path_relative(above), O_PATH | O_DIRECTORY);
    if (parent < 0)
        return parent;
    return (writable ? bind_writable : bind_read_only)(from_directory, from, parent,
                                                       path_name(path));
}

/* A mount point cannot be renamed. Otherwise the program could move a secret's directory, and the
 * next run would not know where to hide it. */
static int pin_parents(const char *share, const char *secret, struct map *pinned)
{
    for (const char *slash = secret + strlen(share); (slash = strchr(slash + 1, '/'));) {
        auto_free char *path = must(strndup(secret, slash - secret));
        int result =
            map_find(pinned, path) ? 0 : mount_inside(AT_FDCWD, path_relative(path), path, true);
        if (result < 0)
            return result;
        map_add(pinned, path);
    }
    return 0;
}

static int protect(const char *share, const struct map *hidden, const struct strings *read_only,
                   int stage)
{
    auto_map struct map pinned = {0};
    for (size_t i = 0; i < read_only->count; i++) {
        const char *file = read_only->items[i];
        int result = 0;
        if (path_is_within(file, share) && file_exists(AT_FDCWD, file) &&
            ((result = text_equal(file, share) ? 0 : pin_parents(share, file, &pinned)) < 0 ||
             (result = mount_inside(AT_FDCWD, file, file, false)) < 0))
            return result;
    }
    MAP_FOREACH(secret, hidden) {
        auto_free char *parent = path_parent(secret->key);
        struct stat status;
        if (!path_is_within(secret->key, share) || map_find_ancestor(hidden, parent) ||
            lstat(secret->key, &status) < 0)
            continue;
        int result = pin_parents(share, secret->key, &pinned);
        if (result == 0)
            result = mount_inside(stage, S_ISDIR(status.st_mode) ? EMPTY_DIRECTORY : EMPTY_FILE,
                                  secret->key, false);
        if (result < 0)
            return result;
    }
    return 0;
}

/* The shim has a mount point for each share but those in a fresh directory. */
static int make_mount_point(const char *share)
{
    struct stat status;
    auto_free char *parent = path_parent(share);
    if (file_exists(AT_FDCWD, path_relative(share)) ||
        (!path_is_within(share, "/run") && !path_is_within(share, "/dev")))
        return 0;
    int result =
        lstat(share, &status) < 0 ? -errno : directory_make(AT_FDCWD, path_relative(parent), 0755);
    if (result == 0 && (S_ISDIR(status.st_mode) ? mkdir(path_relative(share), 0755)
                                                : mknod(path_relative(share), S_IFREG, 0)) < 0)
        return -errno;
    return result;
}

int shares_mount(const struct strings *shares, const struct map *hidden,
                 const struct strings *read_only, int stage, struct error *error)
{
    if (shares->count && (mknodat(stage, EMPTY_FILE, S_IFREG | 0400, 0) < 0 ||
                          mkdirat(stage, EMPTY_DIRECTORY, 0500) < 0))
        return error_errno(error, "cannot prepare the shares");
    for (size_t i = 0; i < shares->count; i++) {
        const char *share = shares->items[i];
        int result = make_mount_point(share);
        if (result < 0 || (result = mount_inside(AT_FDCWD, share, share, true)) < 0 ||
            (result = protect(share, hidden, read_only, stage)) < 0)
            return error_code(error, result, "cannot share %s", share);
    }
    return 0;
}
