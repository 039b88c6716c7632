#include "workspace/cursor.h"

#include <fcntl.h>

#include "base/file.h"
#include "base/path.h"

int entry_open(const struct entry *entry)
{
    int fd = openat(entry->directory, entry->name,
                    O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_NOCTTY | O_CLOEXEC);
    return fd < 0 ? -errno : fd;
}

struct cursor cursor_open(int directory, const char *tree)
{
    int root = openat(directory, tree, O_PATH | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
    return (struct cursor){root < 0 ? -errno : root, NULL, -1};
}

struct cursor cursor_open_host(void)
{
    return cursor_open(AT_FDCWD, "/");
}

static bool is_at_parent_of(const struct cursor *cursor, const char *path)
{
    size_t length = path_name(path) - path - 1;
    if (cursor->parent < 0)
        return false;
    return length ? strncmp(cursor->parent_path, path, length) == 0 && !cursor->parent_path[length]
                  : !cursor->parent_path[1];
}

static void leave_parent(struct cursor *cursor)
{
    close_fd(&cursor->parent);
    free(take_pointer(&cursor->parent_path));
}

int cursor_parent(struct cursor *cursor, const char *path)
{
    if (cursor->root < 0)
        return cursor->root;
    if (!is_at_parent_of(cursor, path)) {
        leave_parent(cursor);
        cursor->parent_path = path_parent(path);
        cursor->parent = file_open_without_links(cursor->root, path_relative(cursor->parent_path),
                                                 O_PATH | O_DIRECTORY);
    }
    return cursor->parent;
}

int cursor_find(struct cursor *cursor, const char *path, struct entry *entry)
{
    *entry = (struct entry){cursor_parent(cursor, path), path_name(path)};
    int result = entry->directory < 0 ? entry->directory : 0;
    if (result == 0 &&
        fstatat(entry->directory, entry->name, &entry->status, AT_SYMLINK_NOFOLLOW) < 0)
        result = -errno;
    return result == -ENOENT ? 0 : result;
}

void cursor_close(struct cursor *cursor)
{
    leave_parent(cursor);
    close_fd(&cursor->root);
}
