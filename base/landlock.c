#include "base/landlock.h"

#include <sys/stat.h>
#include <sys/syscall.h>

#include "base/cleanup.h"

struct ruleset landlock_begin(uint64_t rights)
{
    long version = syscall(SYS_landlock_create_ruleset, NULL, 0, LANDLOCK_CREATE_RULESET_VERSION);
    uint64_t first_unknown = version >= 3   ? ACCESS_TRUNCATE << 1
                             : version == 2 ? ACCESS_TRUNCATE
                                            : ACCESS_REFER;
    struct landlock_ruleset_attr attributes = {rights & (first_unknown - 1)};
    int fd = (int)syscall(SYS_landlock_create_ruleset, &attributes, sizeof attributes, 0);
    return (struct ruleset){fd, attributes.handled_access_fs, fd < 0 ? -errno : 0};
}

void landlock_allow(struct ruleset *ruleset, int opened, uint64_t rights)
{
    auto_close int path = opened;
    struct stat status;
    if (ruleset->failure || path < 0 || fstat(path, &status) < 0)
        return;
    struct landlock_path_beneath_attr rule = {
        rights & ruleset->handled & (S_ISDIR(status.st_mode) ? UINT64_MAX : ACCESS_TO_FILES), path};
    /* EBADFD is for a pipe or the like, which Landlock leaves alone. */
    if (rule.allowed_access &&
        syscall(SYS_landlock_add_rule, ruleset->fd, LANDLOCK_RULE_PATH_BENEATH, &rule, 0) < 0 &&
        errno != EBADFD)
        ruleset->failure = -errno;
}

int landlock_enforce(struct ruleset *ruleset)
{
    auto_close int fd = take_fd(&ruleset->fd);
    if (!ruleset->failure && syscall(SYS_landlock_restrict_self, fd, 0) < 0)
        ruleset->failure = -errno;
    return ruleset->failure;
}
