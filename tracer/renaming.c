#include "tracer/renaming.h"

#include <fcntl.h>
#include <sys/syscall.h>

#include "base/file.h"
#include "base/path.h"
#include "policy/current.h"
#include "tracer/resolve.h"
#include "tracer/sandbox/mover.h"
#include "workspace/rebuild.h"
#include "workspace/renames.h"

static uint64_t mount_of(int root, const char *path)
{
    struct statx status = {0};
    statx(root, path_relative(path), AT_SYMLINK_NOFOLLOW, STATX_MNT_ID, &status);
    return status.stx_mnt_id;
}

static bool on_one_mount(int root, const char *a, const char *b)
{
    auto_free char *above_a = path_parent(a), *above_b = path_parent(b);
    return mount_of(root, above_a) == mount_of(root, above_b);
}

/* Whoever held the old directory would be left holding a deleted one. */
static bool is_held(struct renaming *renaming, const char *path)
{
    TASKS_FOREACH(task, renaming->tasks, NULL)
        if (procfs_holds_directory_within(&task->ids, path))
            return true;
    return false;
}

/* A rebuild copies every file up, and a copy of a link to a denied file would be readable. */
static bool may_hold_denied_link(void)
{
    bool may = policy_read_begin()->denied.linked.count;
    policy_read_end();
    return may;
}

static bool rebuild(struct renaming *renaming, const char *path)
{
    const struct blueprint *blueprint = renaming->sandbox->blueprint;
    auto_free char *real = path_join(blueprint->layout.root, path), *above = path_parent(path);
    auto_close int parent =
        file_open_without_links(renaming->procfs->root, path_relative(above), O_PATH | O_DIRECTORY);
    struct stat status;
    if (fstatat(parent, path_name(path), &status, AT_SYMLINK_NOFOLLOW) < 0 ||
        !S_ISDIR(status.st_mode) || map_find_descendant(&blueprint->secrets.hidden, real) ||
        map_find_descendant(&blueprint->mounts.by_point, real) ||
        path_is_within_any(path, &blueprint->shares) || path_holds_any(path, &blueprint->shares) ||
        grants_start_within(&blueprint->grants, path) || may_hold_denied_link() ||
        is_held(renaming, path) || rebuild_begin(blueprint->workspace->directory, real) < 0)
        return false;

    int result = sandbox_rebuild_directory(renaming->sandbox, parent, path_name(path));
    if (result == MOVER_STUCK)
        renaming->failure = -ENOSPC;
    /* If init is gone, the journal stays for whoever settles the workspace. */
    if (result != MOVER_STUCK && result != -EPIPE)
        rebuild_end(blueprint->workspace->directory);
    return result == 0;
}

static void log_rename(struct renaming *renaming, const char *old, const char *new)
{
    const struct blueprint *blueprint = renaming->sandbox->blueprint;
    auto_free char *real_old = path_join(blueprint->layout.root, old);
    auto_free char *real_new = path_join(blueprint->layout.root, new);
    if (renaming->log || (renaming->log = renames_open(blueprint->workspace->directory)))
        renames_add(renaming->log, real_old, real_new);
}

bool renaming_on_result(struct renaming *renaming, struct task *task, int64_t result)
{
    const struct record_syscall *call = &task->capture.record.syscall;
    bool exchanges = call->number == SYS_renameat2 && (call->args[4] & RENAME_EXCHANGE);
    bool was_retried = task->rename_is_retried;
    int root = renaming->procfs->root;
    char old[PATH_MAX], new[PATH_MAX];
    task->rename_is_retried = false;
    if ((result != 0 && result != -EXDEV) || !resolve_path(root, &call->paths[0], false, old) ||
        !resolve_path(root, &call->paths[1], false, new))
        return false;
    HOLD(&renaming->tasks->lock);
    if (result == 0 && !exchanges)
        log_rename(renaming, old, new);
    if (result == 0 || was_retried || !on_one_mount(root, old, new))
        return false;
    task->rename_is_retried = rebuild(renaming, old);
    task->rename_is_retried |= exchanges && !renaming->failure && rebuild(renaming, new);
    return task->rename_is_retried;
}

void renaming_flush(struct renaming *renaming)
{
    if (renaming->log)
        fflush(renaming->log);
}

void renaming_close(struct renaming *renaming)
{
    close_stream(&renaming->log);
}
