#include "tracer/sandbox/bind.h"

#include <fcntl.h>
#include <sys/mount.h>

#include "base/cleanup.h"

static int clone_tree(int directory, const char *path, uint64_t restrictions)
{
    struct mount_attr attributes = {.attr_set = restrictions | MOUNT_ATTR_NOSUID};
    auto_close int tree = open_tree(
        directory, path, OPEN_TREE_CLONE | OPEN_TREE_CLOEXEC | AT_RECURSIVE | AT_SYMLINK_NOFOLLOW);
    if (tree < 0 ||
        mount_setattr(tree, "", AT_EMPTY_PATH | AT_RECURSIVE, &attributes, sizeof attributes) < 0)
        return -errno;
    return take_fd(&tree);
}

static int attach(int cloned, int directory, const char *path)
{
    auto_close int tree = cloned;
    if (tree < 0)
        return tree;
    return move_mount(tree, "", directory, path, MOVE_MOUNT_F_EMPTY_PATH) < 0 ? -errno : 0;
}

int bind_detached(int directory, const char *path)
{
    return clone_tree(directory, path, MOUNT_ATTR_RDONLY);
}

int bind_read_only(int from_directory, const char *from, int to_directory, const char *to)
{
    return attach(bind_detached(from_directory, from), to_directory, to);
}

int bind_writable(int from_directory, const char *from, int to_directory, const char *to)
{
    return attach(clone_tree(from_directory, from, MOUNT_ATTR_NODEV), to_directory, to);
}
