#include "workspace/scan.h"

#include <fcntl.h>
#include <limits.h>

#include "base/clock.h"
#include "base/file.h"
#include "base/map.h"
#include "base/memory.h"
#include "base/path.h"
#include "workspace/compare.h"
#include "workspace/upper.h"

struct scan {
    struct changes *changes;
    struct map hidden, stand_ins, decoys;
    int64_t began, ended; /* the run */
    struct error *error;
};

/* A directory, in the workspace and on the host. Either side may be missing, and is then -1. */
struct depth {
    const char *path;
    int stored;
    int real;
    bool replaced; /* what is not in `stored` is gone */
    bool hidden;   /* the program saw nothing of `real` */
};

static int scan_level(struct scan *scan, const struct depth *level);

static bool is_since_run(const struct scan *scan, const struct stat *status)
{
    return clock_from_timespec(status->st_ctim) >= scan->began;
}

static void add_change(struct scan *scan, const char *path, const struct entry *stored,
                       const struct entry *real, unsigned flags)
{
    const struct stat *new = &stored->status, *old = &real->status;
    const struct stat *status = new->st_mode ? new : old;
    /* A directory's ctime moves whenever an entry comes or goes. */
    bool could_race =
        !(flags & CHANGE_NONE) && (!S_ISDIR(old->st_mode) || (flags & CHANGE_DIFFERENCES));
    struct change *change = array_push(scan->changes);
    *change = (struct change){
        .path = text_copy(path),
        .new_mode = new->st_mode,
        .size = S_ISDIR(status->st_mode) ? 0 : status->st_size,
        .flags = flags | (could_race && is_since_run(scan, old) ? CHANGE_RACED : 0) |
                 (is_since_run(scan, new) ? CHANGE_TOUCHED : 0) |
                 (!S_ISDIR(new->st_mode) && new->st_nlink > 1 ? CHANGE_LINKED : 0),
    };
    change_set_base(change, old);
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

static int descend(struct scan *scan, struct depth level, const struct entry *stored,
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
    if (in_workspace && level.replaced) /* its entry is the one just added */
        scan->changes->items[scan->changes->count - 1].flags |= CHANGE_REPLACED;
    return scan_level(scan, &level);
}

/* Writing the same bytes again, or a plain touch, gives a time within the run. */
static bool time_was_set(const struct scan *scan, const struct entry *stored,
                         const struct entry *real)
{
    enum {
        CLOCK_LAG = 20 * MILLISECOND, /* of the kernel's clock for files */
    };
    struct timespec mtime = stored->status.st_mtim;
    bool fits = mtime.tv_sec > 0 && mtime.tv_sec < INT64_MAX / SECOND;
    int64_t time = fits ? clock_from_timespec(mtime) : 0;
    return S_ISREG(stored->status.st_mode) && is_since_run(scan, &stored->status) &&
           !is_since_run(scan, &real->status) &&
           (time < scan->began - CLOCK_LAG || time > scan->ended) &&
           memcmp(&mtime, &real->status.st_mtim, sizeof mtime) != 0;
}

static unsigned find_differences(const struct scan *scan, const struct entry *stored,
                                 const struct entry *real, bool is_stand_in)
{
    bool same_type = (stored->status.st_mode & S_IFMT) == (real->status.st_mode & S_IFMT);
    unsigned flags = same_type ? compare_entries(stored, real, is_stand_in) : 0;
    if (same_type && !flags)
        return time_was_set(scan, stored, real) ? CHANGE_TIME : CHANGE_NONE;
    if (!S_ISDIR(stored->status.st_mode) || real->directory < 0 || (flags & CHANGE_ATTRIBUTES))
        return flags;
    auto_close int directory = entry_open(stored);
    return upper_is_scaffolding(directory) ? CHANGE_NONE : flags;
}

static void classify(struct scan *scan, const struct depth *at, const struct entry *stored,
                     const struct entry *real)
{
    mode_t new = stored->status.st_mode, old = real->status.st_mode;
    bool holds_secret =
        old && (at->hidden || (S_ISDIR(old) && map_find_descendant(&scan->hidden, at->path)));
    bool is_stand_in = S_ISDIR(new) && map_find(&scan->stand_ins, at->path);
    unsigned flags = CHANGE_NONE;
    if (!new && !old)
        return;
    /* If it removed a secret's directory, that was only what it saw, which is not all that is
     * there. */
    if (map_find(&scan->decoys, at->path))
        flags = new ? CHANGE_SECRET : CHANGE_NONE;
    else if (!holds_secret || (S_ISDIR(new) && S_ISDIR(old) && !at->hidden))
        flags = find_differences(scan, stored, real, is_stand_in);
    else if (new && !(S_ISDIR(new) && S_ISDIR(old)))
        flags = CHANGE_SECRET;
    add_change(scan, at->path, stored, real, flags | (is_stand_in ? CHANGE_STAND_IN : 0));
}

static int scan_entry(struct scan *scan, const struct depth *parent, const char *name)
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

    struct depth level = *parent;
    level.path = path;
    level.hidden |= real.status.st_mode && map_find(&scan->hidden, path);
    if (strlen(path) >= PATH_MAX) {
        add_change(scan, path, &stored, &real, CHANGE_TOO_DEEP);
        return 0;
    }
    classify(scan, &level, &stored, &real);
    return descend(scan, level, &stored, &real);
}

static int scan_level(struct scan *scan, const struct depth *level)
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
    auto_close int upper = directory_open(workspace->directory, WORKSPACE_UPPER);
    if (upper == -ENOENT)
        return 0;
    auto_close int root = open("/", O_PATH | O_CLOEXEC);
    if (upper < 0 || root < 0)
        return error_errno(error, "cannot read the workspace %s", workspace->name);

    struct scan scan = {.changes = changes,
                        .began = workspace->manifest.started,
                        .ended = clock_read(CLOCK_REALTIME),
                        .error = error};
    for (size_t i = 0; i < workspace->manifest.hidden.count; i++)
        map_add(&scan.hidden, workspace->manifest.hidden.items[i]);
    for (size_t i = 0; i < workspace->manifest.stand_ins.count; i++)
        map_add(&scan.stand_ins, workspace->manifest.stand_ins.items[i]);
    for (size_t i = 0; i < workspace->manifest.decoys.count; i++)
        map_add(&scan.decoys, workspace->manifest.decoys.items[i]);
    int result = scan_level(&scan, &(struct depth){"/", upper, root});
    map_free(&scan.hidden);
    map_free(&scan.decoys);
    map_free(&scan.stand_ins);
    return result < 0 ? error_wrap(error, "workspace %s", workspace->name) : 0;
}
