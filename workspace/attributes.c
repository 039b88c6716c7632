#include "workspace/attributes.h"

#include <linux/limits.h>
#include <sys/xattr.h>

#include "base/strings.h"
#include "workspace/deputy.h"
#include "workspace/upper.h"

#define CAPABILITIES "security.capability"

static bool belongs_to_file(const char *name)
{
    return (text_starts_with(name, "user.") && !text_starts_with(name, UPPER_ATTRIBUTE_PREFIX)) ||
           text_starts_with(name, "system.posix_acl_") || text_equal(name, CAPABILITIES);
}

static void list_attributes(int fd, bool with_overlay_marks, struct strings *names)
{
    /* The kernel allocates as much as it is offered, so ask for the size first. */
    char list[XATTR_LIST_MAX];
    ssize_t size = flistxattr(fd, NULL, 0);
    size = size > 0 && size <= XATTR_LIST_MAX ? flistxattr(fd, list, size) : 0;
    for (const char *name = list; name < list + size; name += strlen(name) + 1)
        if (belongs_to_file(name) || (with_overlay_marks && upper_is_mark(name)))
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
    list_attributes(these, false, &names);
    for (size_t i = 0; i < names.count; i++)
        if (!attribute_equal(these, those, names.items[i]))
            return false;
    return true;
}

int attributes_copy_one(int from, int to, const char *name)
{
    char value[XATTR_SIZE_MAX];
    ssize_t size = fgetxattr(from, name, value, sizeof value);
    return size < 0 || fsetxattr(to, name, value, size, 0) < 0 ? -errno : 0;
}

int attributes_copy(int from, int to, bool with_overlay_marks)
{
    auto_strings struct strings names = {0};
    list_attributes(from, with_overlay_marks, &names);
    int result = 0;
    for (size_t i = 0; i < names.count && result == 0; i++) {
        result = attributes_copy_one(from, to, names.items[i]);
        if (result == -EINVAL)
            result = deputy_copy_attribute(from, to, names.items[i]);
    }
    return result;
}

void attributes_remove_others(int model, int fd)
{
    auto_strings struct strings names = {0};
    list_attributes(fd, false, &names);
    for (size_t i = 0; i < names.count; i++)
        if (fgetxattr(model, names.items[i], NULL, 0) < 0 && errno == ENODATA)
            fremovexattr(fd, names.items[i]);
}

int attributes_remove_overlay_marks(int fd)
{
    auto_strings struct strings names = {0};
    list_attributes(fd, true, &names);
    for (size_t i = 0; i < names.count; i++)
        if (upper_is_mark(names.items[i]) && fremovexattr(fd, names.items[i]) < 0)
            return -errno;
    return 0;
}

bool attributes_grant_capabilities(int fd)
{
    return fgetxattr(fd, CAPABILITIES, NULL, 0) >= 0;
}
