#include "workspace/upper.h"

#include <sys/xattr.h>

#include "base/file.h"
#include "base/memory.h"
#include "base/path.h"
#include "workspace/workspace.h"

bool upper_is_opaque(int directory)
{
    char value;
    return fgetxattr(directory, UPPER_ATTRIBUTE_PREFIX "opaque", &value, 1) == 1 && value == 'y';
}

enum upper_state upper_look(int workspace, const char *path)
{
    auto_free char *names = path_join(WORKSPACE_UPPER, path);
    auto_close int directory = -1;
    char *rest = names;
    for (const char *name; (name = strsep(&rest, "/"));) {
        int child = directory_open(directory < 0 ? workspace : directory, name);
        close_fd(&directory);
        directory = child;
        if (child == -ENOENT)
            return UPPER_ABSENT;
        if (child < 0 || upper_is_opaque(child))
            return UPPER_REPLACED;
    }
    return UPPER_MERGED;
}
