#include "workspace/attributes.h"

#include <linux/limits.h>
#include <sys/xattr.h>

#include "base/strings.h"
#include "workspace/upper.h"

static bool belongs_to_file(const char *name)
{
    return (text_starts_with(name, "user.") && !text_starts_with(name, UPPER_ATTRIBUTE_PREFIX)) ||
           text_starts_with(name, "system.posix_acl_") || text_equal(name, "security.capability");
}

static void list_attributes(int fd, struct strings *names)
{
    /* The kernel allocates as much as it is offered, so ask for the size first. */
    char list[XATTR_LIST_MAX];
    ssize_t size = flistxattr(fd, NULL, 0);
    size = size > 0 && size <= XATTR_LIST_MAX ? flistxattr(fd, list, size) : 0;
    for (const char *name = list; name < list + size; name += strlen(name) + 1)
        if (belongs_to_file(name))
            strings_add(names, name);
}

static bool attribute_equal(int a, int b, const char *name)
{
    char a_value[XATTR_SIZE_MAX], b_value[XATTR_SIZE_MAX];
    ssize_t size = fgetxattr(a, name, a_value, sizeof a_value);
    return size >= 0 && fgetxattr(b, name, b_value, sizeof b_value) == size &&
           memcmp(a_value, b_value, size) == 0;
}

bool attributes_contained(int these, int those)
{
    auto_strings struct strings names = {0};
    list_attributes(these, &names);
    for (size_t i = 0; i < names.count; i++)
        if (!attribute_equal(these, those, names.items[i]))
            return false;
    return true;
}
