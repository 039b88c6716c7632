#include "tracer/sandbox/bind.h"

#include <fcntl.h>
#include <sys/mount.h>

#include "base/cleanup.h"

int bind_detached(int directory, const char *path)
{
    struct mount_attr attributes = {.attr_set = MOUNT_ATTR_RDONLY | MOUNT_ATTR_NOSUID};
    auto_close int tree = open_tree(
        directory, path, OPEN_TREE_CLONE | OPEN_TREE_CLOEXEC | AT_RECURSIVE | AT_SYMLINK_NOFOLLOW);
    if (tree < 0 ||
        mount_setattr(tree, "", AT_EMPTY_PATH | AT_RECURSIVE, &attributes, sizeof attributes) < 0)
        return -errno;
    return take_fd(&tree);
}

int bind_read_only(int from_directory, const char *from, int to_directory, const char *to)
{
    auto_close int tree = bind_detached(from_directory, from);
    if (tree < 0)
        return tree;
    return move_mount(tree, "", to_directory, to, MOVE_MOUNT_F_EMPTY_PATH) < 0 ? -errno : 0;
}
