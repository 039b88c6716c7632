#include "workspace/rebuild.h"

#include <fcntl.h>
#include <limits.h>

#include "base/file.h"
#include "base/path.h"
#include "workspace/cursor.h"
#include "workspace/upper.h"

/* A link, because making one is a single step. */
#define JOURNAL WORKSPACE_WORK "/rebuilding"

int rebuild_begin(int workspace, const char *path)
{
    return symlinkat(path, workspace, JOURNAL) < 0 ? -errno : 0;
}

void rebuild_end(int workspace)
{
    unlinkat(workspace, JOURNAL, 0);
}

static int move_back(int from_parent, const char *from, int to_parent, const char *to)
{
    auto_close int moved = directory_open(from_parent, from);
    auto_close int original = moved < 0 ? -1 : directory_open(to_parent, to);
    if (original < 0) {
        /* All that it held has gone over, and a whiteout may be in its place. */
        int result = moved < 0 ? 0 : upper_set_opaque(moved);
        if (result == 0)
            result = directory_remove(to_parent, to);
        return result == 0 && renameat(from_parent, from, to_parent, to) < 0 ? -errno : result;
    }
    auto_strings struct strings names = {0};
    int result = directory_list(moved, &names);
    for (size_t i = 0; i < names.count && result == 0; i++)
        result = move_back(moved, names.items[i], original, names.items[i]);
    return result < 0 ? result : directory_remove(from_parent, from);
}

int rebuild_recover(const struct workspace *workspace, struct error *error)
{
    char path[PATH_MAX];
    if (file_read_link(workspace->directory, JOURNAL, path, sizeof path) < 0)
        return 0;
    auto_cursor struct cursor upper = cursor_open(workspace->directory, WORKSPACE_UPPER);
    int parent = cursor_parent(&upper, path);
    auto_close int sibling = parent < 0 ? parent : directory_open(parent, REBUILD_SIBLING);
    int result = sibling < 0 ? 0 : move_back(parent, REBUILD_SIBLING, parent, path_name(path));
    if (result < 0)
        return error_code(error, result, "cannot repair the interrupted rename of %s", path);
    rebuild_end(workspace->directory);
    return 0;
}
