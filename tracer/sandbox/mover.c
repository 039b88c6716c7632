#include "tracer/sandbox/mover.h"

#include <fcntl.h>

#include "base/file.h"
#include "workspace/copy.h"
#include "workspace/rebuild.h"

enum {
    DEPTH_LIMIT = 256
};

static int look_at(struct entry *entry)
{
    return fstatat(entry->directory, entry->name, &entry->status, AT_SYMLINK_NOFOLLOW) < 0 ? -errno
                                                                                           : 0;
}

/* All that is slow, or may fail, comes first and moves nothing: setting a time copies a file up. */
static int copy_up(int parent, const char *name, int depth)
{
    struct entry entry = {parent, name};
    int result = depth < DEPTH_LIMIT ? look_at(&entry) : -ELOOP;
    const struct timespec times[] = {entry.status.st_atim, {.tv_nsec = UTIME_OMIT}};
    if (result == 0 && utimensat(parent, name, times, AT_SYMLINK_NOFOLLOW) < 0)
        return -errno;
    if (result < 0 || !S_ISDIR(entry.status.st_mode))
        return result;
    auto_strings struct strings names = {0};
    auto_close int directory = directory_open(parent, name);
    result = directory < 0 ? directory : directory_list(directory, &names);
    for (size_t i = 0; i < names.count && result == 0; i++)
        result = copy_up(directory, names.items[i], depth + 1);
    return result;
}

/* Leaves the first directory empty. The second is made in its likeness, if it is not there. */
static int move_contents(struct entry from, struct entry to)
{
    int result = look_at(&from);
    bool is_new = result == 0 && mkdirat(to.directory, to.name, 0700) == 0;
    if (result < 0 || (!is_new && errno != EEXIST))
        return -errno;
    auto_strings struct strings names = {0};
    auto_close int old = entry_open(&from), new = directory_open(to.directory, to.name);
    result = old < 0 ? old : new < 0 ? new : directory_list(old, &names);
    for (size_t i = 0; i < names.count && result == 0; i++) {
        const char *name = names.items[i];
        if (renameat2(old, name, new, name, RENAME_NOREPLACE) == 0)
            continue;
        result = errno == EXDEV || errno == EEXIST
                     ? move_contents((struct entry){old, name}, (struct entry){new, name})
                     : -errno;
        if (result == 0 && unlinkat(old, name, AT_REMOVEDIR) < 0)
            result = -errno;
    }
    return result == 0 && is_new ? copy_metadata(&(struct copier){0}, old, &from.status, new)
                                 : result;
}

int mover_rebuild(int parent, const char *name)
{
    struct entry old = {parent, name}, sibling = {parent, REBUILD_SIBLING};
    int result = file_exists(parent, sibling.name) ? -EEXIST : copy_up(parent, name, 0);
    if (result < 0)
        return result;
    result = move_contents(old, sibling);
    if (result == 0 && renameat(parent, sibling.name, parent, name) == 0)
        return 0;
    result = result < 0 ? result : -errno;
    if (file_exists(parent, sibling.name) &&
        (move_contents(sibling, old) < 0 || unlinkat(parent, sibling.name, AT_REMOVEDIR) < 0))
        return MOVER_STUCK;
    return result;
}
