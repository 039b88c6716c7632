#include "workspace/backup.h"

#include <fcntl.h>

#include "base/file.h"
#include "base/path.h"
#include "workspace/upper.h"
#include "workspace/workspace.h"

int backup_open(struct backup *backup, int directory, bool as_workspace)
{
    struct entry root = {AT_FDCWD, "/"};
    struct stat here;
    *backup = (struct backup){CURSOR_CLOSED, .as_workspace = as_workspace};
    if (fstat(directory, &here) < 0 || stat("/", &root.status) < 0)
        return -errno;
    int result = copy_as_stand_in(&root, directory, WORKSPACE_UPPER);
    backup->device = here.st_dev;
    backup->tree = cursor_open(directory, WORKSPACE_UPPER);
    backup->copier.tree = &backup->tree;
    return result == -EEXIST ? 0 : result;
}

static int make_directory(struct backup *backup, const char *path);

static int open_parent(struct backup *backup, const char *path)
{
    int parent = cursor_parent(&backup->tree, path);
    if (parent != -ENOENT)
        return parent;
    auto_free char *above = path_parent(path);
    int result = make_directory(backup, above);
    return result < 0 ? result : cursor_parent(&backup->tree, path);
}

static int make_directory(struct backup *backup, const char *path)
{
    auto_cursor struct cursor host = cursor_open_host();
    struct entry real;
    int parent = path[1] ? open_parent(backup, path) : -ENOENT;
    int result = parent < 0 ? parent : cursor_find(&host, path, &real);
    if (result == 0)
        result = copy_as_stand_in(&real, parent, path_name(path));
    return result == -EEXIST ? 0 : result;
}

static bool can_link(const struct backup *backup, const struct entry *real)
{
    return real->status.st_dev == backup->device &&
           !(backup->as_workspace && real->status.st_nlink > 1);
}

static int keep_directory(struct backup *backup, const struct entry *real, int parent)
{
    int result = copy_as_stand_in(real, parent, real->name);
    if (result < 0 && result != -EEXIST)
        return result;
    return copy_directory_metadata(&backup->copier, real, &(struct entry){parent, real->name});
}

typedef int keep_function(struct backup *backup, const char *path, const struct entry *real,
                          int parent);

static int keep_first(struct backup *backup, const char *path, const struct entry *real, int parent)
{
    if (S_ISDIR(real->status.st_mode))
        return keep_directory(backup, real, parent);
    if (!real->status.st_mode) {
        int result = upper_make_whiteout(parent, real->name);
        return result == -EEXIST ? 0 : result;
    }
    /* An attempt that was killed may have left half a copy, or an older file. */
    int result = directory_remove(parent, real->name);
    if (result < 0 || can_link(backup, real))
        return result;
    return copy_entry(&backup->copier, real, parent, real->name, path);
}

static int keep_last(struct backup *backup, const char *path, const struct entry *real, int parent)
{
    if (file_exists(parent, real->name) ||
        (can_link(backup, real) && linkat(real->directory, real->name, parent, real->name, 0) == 0))
        return 0;
    /* The link is refused, as across a bind mount. */
    int result = copy_entry(&backup->copier, real, parent, real->name, path);
    auto_close int copy = result == 0 && S_ISREG(real->status.st_mode)
                              ? entry_open(&(struct entry){parent, real->name})
                              : -1;
    return copy >= 0 && fsync(copy) < 0 ? -errno : result;
}

/* The parent may be a backup too, and has to keep the real directory's time. */
static int keep_in_parent(struct backup *backup, const char *path, const struct entry *real,
                          keep_function *keep)
{
    struct stat before;
    int parent = open_parent(backup, path);
    if (parent < 0 || fstat(parent, &before) < 0)
        return parent < 0 ? parent : -errno;
    int result = keep(backup, path, real, parent);
    utimensat(parent, ".", (struct timespec[]){before.st_atim, before.st_mtim}, 0);
    return result;
}

int backup_prepare(struct backup *backup, const char *path, const struct entry *real)
{
    if (!real->status.st_mode && !backup->as_workspace)
        return 0;
    return keep_in_parent(backup, path, real, keep_first);
}

int backup_complete(struct backup *backup, const char *path, const struct entry *real)
{
    if (!real->status.st_mode || S_ISDIR(real->status.st_mode))
        return 0;
    return keep_in_parent(backup, path, real, keep_last);
}

void backup_close(struct backup *backup)
{
    cursor_close(&backup->tree);
    copier_free(&backup->copier);
}
