#include "tracer/resolve.h"

#include <bsd/string.h>
#include <fcntl.h>

#include "base/file.h"
#include "base/path.h"

enum {
    LINK_LIMIT = 40
}; /* the kernel's */

static bool append_name(char real[PATH_MAX], const char *name, size_t length)
{
    size_t used = real[1] ? strlen(real) : 0;
    return snprintf(real + used, PATH_MAX - used, "/%.*s", (int)length, name) <
           (int)(PATH_MAX - used);
}

/* One openat2 shows that most paths have no link in them, however long they are. */
static bool has_links(int root, const char *path)
{
    auto_close int fd = file_open_without_links(root, path, O_PATH);
    return fd == -ELOOP || fd == -EXDEV;
}

size_t resolve_path(int root, const struct record_path *path, bool follow_last, char real[PATH_MAX])
{
    char left[2 * PATH_MAX], target[2 * PATH_MAX];
    snprintf(left, sizeof left, "%.*s/%.*s", (int)path->base.size,
             path->base.size ? path->base.data : "", (int)path->given.size,
             path->given.size ? path->given.data : "");
    strlcpy(real, "/", PATH_MAX);
    bool exists = has_links(root, left + strspn(left, "/"));
    int links = 0;
    for (const char *name = left; *(name += strspn(name, "/"));) {
        size_t length = strcspn(name, "/");
        if (!append_name(real, name, length))
            return 0;
        path_normalize(real);
        name += length;
        if (!exists || (!follow_last && !name[strspn(name, "/")]))
            continue;
        ssize_t result = file_read_link(root, path_relative(real), target, PATH_MAX);
        exists = result > 0 || result == -EINVAL;
        if (result <= 0)
            continue;
        if (++links > LINK_LIMIT || strlcat(target, name, sizeof target) >= sizeof target)
            return 0;
        path_pop(real);
        if (target[0] == '/')
            real[1] = '\0';
        strlcpy(left, target, sizeof left);
        name = left;
    }
    return strlen(real);
}
