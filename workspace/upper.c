#include "workspace/upper.h"

#include <sys/xattr.h>

#include "base/file.h"
#include "base/identity.h"
#include "base/memory.h"
#include "base/path.h"
#include "workspace/workspace.h"

#define OPAQUE UPPER_ATTRIBUTE_PREFIX "opaque"
#define SCAFFOLDING UPPER_ATTRIBUTE_PREFIX "shadow-os.made"

bool upper_is_opaque(int directory)
{
    char value;
    return fgetxattr(directory, OPAQUE, &value, 1) == 1 && value == 'y';
}

int upper_set_opaque(int directory)
{
    return fsetxattr(directory, OPAQUE, "y", 1, 0) < 0 ? -errno : 0;
}

int upper_clear_opaque(int directory)
{
    return fremovexattr(directory, OPAQUE) < 0 ? -errno : 0;
}

int upper_make_whiteout(int directory, const char *name)
{
    return mknodat(directory, name, S_IFCHR, 0) < 0 ? -errno : 0;
}

/* All but the id of the overlay itself. */
bool upper_is_mark(const char *attribute)
{
    return text_starts_with(attribute, UPPER_ATTRIBUTE_PREFIX) &&
           !text_ends_with(attribute, ".uuid");
}

/* An ordinary user's files are all their own, under whichever id a namespace shows them. */
static char *describe_scaffolding(int directory)
{
    struct stat status = {0};
    fstat(directory, &status);
    return identity_is_root()
               ? text_format("%o %u %u", status.st_mode, status.st_uid, status.st_gid)
               : text_format("%o", status.st_mode);
}

int upper_mark_scaffolding(int directory)
{
    auto_free char *mark = describe_scaffolding(directory);
    return fsetxattr(directory, SCAFFOLDING, mark, strlen(mark), 0) < 0 ? -errno : 0;
}

bool upper_is_scaffolding(int directory)
{
    char mark[64] = "";
    if (fgetxattr(directory, SCAFFOLDING, mark, sizeof mark - 1) < 0)
        return false;
    auto_free char *now = describe_scaffolding(directory);
    return text_equal(mark, now);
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
