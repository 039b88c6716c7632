#include "tracer/sandbox/shim.h"

#include <fcntl.h>
#include <limits.h>

#include "base/file.h"
#include "base/identity.h"
#include "base/path.h"
#include "workspace/upper.h"

/* An owner that our own namespace does not map stays ours. */
static int dress(int directory, const char *name, const struct node *node)
{
    const struct stat *status = &node->status;
    if (identity_is_root() && (status->st_uid || status->st_gid) &&
        fchownat(directory, name, status->st_uid, status->st_gid, AT_SYMLINK_NOFOLLOW) < 0 &&
        errno != EINVAL)
        return -errno;
    if (node->kind != NODE_LINK && fchmodat(directory, name, status->st_mode & ALLPERMS, 0) < 0)
        return -errno;
    const struct timespec times[] = {status->st_atim, status->st_mtim};
    return utimensat(directory, name, times, AT_SYMLINK_NOFOLLOW) < 0 ? -errno : 0;
}

static int make_file(int shim, const char *name, const struct node *node)
{
    auto_close int copy = openat(shim, name, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
    if (copy < 0)
        return -errno;
    if (node->text)
        return file_write_all(copy, node->text, strlen(node->text));
    if (node->kind == NODE_BIND || node->status.st_size == 0)
        return 0;
    auto_close int original = open(node->path, O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC);
    return original < 0 ? -errno : file_copy_contents(original, copy);
}

static int make_link(int shim, const char *name, const struct node *node)
{
    char target[PATH_MAX];
    if (file_read_link(AT_FDCWD, node->path, target, sizeof target) < 0)
        return -errno;
    return symlinkat(target, shim, name) < 0 ? -errno : 0;
}

static int make_node(int shim, const struct node *node)
{
    const char *name = path_relative(node->path);
    if (node_is_directory(node))
        return directory_make(shim, name, 0700);
    if (node->kind == NODE_WHITEOUT)
        return upper_make_whiteout(shim, name);
    int result =
        node->kind == NODE_LINK ? make_link(shim, name, node) : make_file(shim, name, node);
    /* The host goes on living: /tmp loses files between the plan and now. */
    if (result == -ENOENT)
        return directory_remove(shim, name);
    return result < 0 ? result : dress(shim, name, node);
}

int shim_build(const struct layout *layout, int shim, struct error *error)
{
    for (size_t i = 0; i < layout->count; i++) {
        int result = make_node(shim, layout->items[i]);
        if (result < 0)
            return error_code(error, result, "cannot stand in for %s", layout->items[i]->path);
    }
    /* Last, because making an entry changes its directory's time. */
    for (size_t i = 0; i < layout->count; i++) {
        const struct node *node = layout->items[i];
        int result = node_is_directory(node) ? dress(shim, path_relative(node->path), node) : 0;
        if (result < 0)
            return error_code(error, result, "cannot stand in for %s", node->path);
    }
    return 0;
}

static int prepare_upper(const struct layout *layout, int workspace, const char *path,
                         struct map *made)
{
    auto_free char *name = path_join(WORKSPACE_UPPER, path), *parent = path_parent(path);
    if (mkdirat(workspace, name, 0700) == 0) {
        map_add(made, name)->value = map_find(&layout->by_path, path)->value;
        return 0;
    }
    if (errno != ENOENT || !path[1])
        return errno == EEXIST ? 0 : -errno;
    int result = prepare_upper(layout, workspace, parent, made);
    return result < 0 ? result : prepare_upper(layout, workspace, path, made);
}

int shim_prepare_upper(const struct layout *layout, int workspace, struct error *error)
{
    auto_map struct map made = {0};
    int result = 0;
    for (size_t i = 0; i < layout->count && result == 0; i++)
        if (node_needs_upper(layout->items[i]))
            result = prepare_upper(layout, workspace, layout->items[i]->path, &made);
    MAP_FOREACH(entry, &made) {
        auto_close int directory = directory_open(workspace, entry->key);
        if (result == 0)
            result = dress(workspace, entry->key, entry->value);
        if (result == 0)
            result = upper_mark_scaffolding(directory);
    }
    return result < 0 ? error_code(error, result, "cannot prepare the workspace") : 0;
}
