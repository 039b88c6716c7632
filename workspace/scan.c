#include "workspace/scan.h"

#include <fcntl.h>
#include <limits.h>

#include "base/file.h"
#include "base/identity.h"
#include "base/map.h"
#include "base/memory.h"
#include "base/path.h"
#include "workspace/compare.h"
#include "workspace/upper.h"

struct scan {
    struct changes *changes;
    struct map hidden;
    struct error *error;
};

/* A directory, in the workspace and on the host. Either side may be missing, and is then -1. */
struct level {
    const char *path;
    int stored;
    int real;
    bool replaced; /* what is not in `stored` is gone */
    bool hidden;   /* the program saw nothing of `real` */
};

static int scan_level(struct scan *scan, const struct level *level);

static void add_change(struct scan *scan, const char *path, const struct entry *stored,
                       const struct entry *real, unsigned flags)
{
    const struct stat *status = stored->status.st_mode ? &stored->status : &real->status;
    *array_push(scan->changes) = (struct change){
        .path = text_copy(path),
        .old_mode = real->status.st_mode,
        .new_mode = stored->status.st_mode,
        .size = S_ISDIR(status->st_mode) ? 0 : status->st_size,
        .flags = flags,
    };
}

/* What we may not look at on the host, the program could not change either. */
static bool means_absent(int error)
{
    return error == ENOENT || error == EACCES || error == ENOTDIR;
}

/* Leaves a mode of 0 if there is no such entry. */
static int look_up(struct entry *entry)
{
    if (entry->directory < 0 ||
        fstatat(entry->directory, entry->name, &entry->status, AT_SYMLINK_NOFOLLOW) == 0)
        return 0;
    return means_absent(errno) ? 0 : -errno;
}

static int descend(struct scan *scan, struct level level, const struct entry *stored,
                   const struct entry *real)
{
    bool in_workspace = S_ISDIR(stored->status.st_mode), on_host = S_ISDIR(real->status.st_mode);
    if (!in_workspace && (!on_host || level.hidden))
        return 0;
    auto_close int stored_directory = in_workspace ? entry_open(stored) : -ENOENT;
    if (stored_directory < 0 && stored_directory != -ENOENT)
        return error_code(scan->error, stored_directory, "cannot read its copy of %s", level.path);
    auto_close int real_directory =
        on_host ? openat(real->directory, real->name, O_PATH | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC)
                : -1;
    if (on_host && real_directory < 0 && !means_absent(errno))
        return error_errno(scan->error, "cannot read %s", level.path);

    level.stored = stored_directory;
    level.real = real_directory;
    level.replaced |= !in_workspace || (on_host && upper_is_opaque(stored_directory));
    return scan_level(scan, &level);
}

/* Adds the change at one path, if there is one. */
static void classify(struct scan *scan, const struct level *at, const struct entry *stored,
                     const struct entry *real)
{
    mode_t new_type = stored->status.st_mode & S_IFMT, old_type = real->status.st_mode & S_IFMT;
    bool holds_secret =
        old_type &&
        (at->hidden || (old_type == S_IFDIR && map_find_descendant(&scan->hidden, at->path)));
    if (new_type == old_type && (!new_type || (new_type == S_IFDIR && at->hidden)))
        return;
    if (holds_secret && !new_type)
        return; /* the program removed what it saw, which is not all that is there */

    unsigned flags = holds_secret && (new_type != S_IFDIR || old_type != S_IFDIR) ? CHANGE_SECRET
                     : new_type == old_type ? compare_entries(stored, real)
                                            : 0;
    if (!flags && new_type == old_type)
        return;
    auto_close int directory =
        new_type == S_IFDIR && real->directory >= 0 ? entry_open(stored) : -1;
    if (directory < 0 || flags & CHANGE_ATTRIBUTES || !upper_is_scaffolding(directory))
        add_change(scan, at->path, stored, real, flags);
}

static int scan_entry(struct scan *scan, const struct level *parent, const char *name)
{
    auto_free char *path = path_join(parent->path, name);
    struct entry stored = {parent->stored, name}, real = {parent->real, name};
    int result = look_up(&stored);
    if (result < 0 || (result = look_up(&real)) < 0)
        return error_code(scan->error, result, "cannot look at %s", path);
    if (!stored.status.st_mode && !parent->replaced)
        return 0; /* a live run has just removed it */
    if (upper_is_whiteout(&stored.status))
        stored.status = (struct stat){0};

    struct level level = *parent;
    level.path = path;
    level.hidden |= real.status.st_mode && map_find(&scan->hidden, path);
    if (strlen(path) >= PATH_MAX) {
        add_change(scan, path, &stored, &real, CHANGE_TOO_DEEP);
        return 0;
    }
    classify(scan, &level, &stored, &real);
    return descend(scan, level, &stored, &real);
}

static int scan_level(struct scan *scan, const struct level *level)
{
    auto_strings struct strings names = {0};
    int result = level->stored < 0 ? 0 : directory_list(level->stored, &names);
    if (result == 0 && level->replaced && level->real >= 0 && !level->hidden) {
        auto_close int real = directory_open(level->real, ".");
        result = real >= 0 ? directory_list(real, &names) : means_absent(-real) ? 0 : real;
    }
    if (result < 0)
        return error_code(scan->error, result, "cannot list %s", level->path);
    for (size_t i = 0; i < names.count; i++)
        if (scan_entry(scan, level, names.items[i]) < 0)
            return -1;
    return 0;
}

int scan_changes(const struct workspace *workspace, struct changes *changes, struct error *error)
{
    identity_own_files();
    file_raise_descriptor_limit();
    auto_close int upper = directory_open(workspace->directory, WORKSPACE_UPPER);
    if (upper == -ENOENT)
        return 0;
    auto_close int root = open("/", O_PATH | O_CLOEXEC);
    if (upper < 0 || root < 0)
        return error_errno(error, "cannot read the workspace %s", workspace->name);

    struct scan scan = {changes, .error = error};
    for (size_t i = 0; i < workspace->manifest.hidden.count; i++)
        map_add(&scan.hidden, workspace->manifest.hidden.items[i]);
    int result = scan_level(&scan, &(struct level){"/", upper, root});
    map_free(&scan.hidden);
    return result < 0 ? error_wrap(error, "workspace %s", workspace->name) : 0;
}
