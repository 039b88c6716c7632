#include "tracer/cgroup.h"

#include <fcntl.h>
#include <inttypes.h>
#include <limits.h>
#include <sys/xattr.h>

#include "base/file.h"
#include "base/identity.h"
#include "base/memory.h"
#include "base/path.h"

#define NAME_PREFIX "shadow-os."

static const char *read_setting(const char *directory, const char *name, char *value, size_t size)
{
    auto_free char *path = path_join(directory, name);
    file_read_start(AT_FDCWD, path, value, size);
    return value;
}

static char *find_own(const struct mount_table *mounts)
{
    char text[2 * PATH_MAX];
    const char *line = strstr(read_setting("/proc/self", "cgroup", text, sizeof text), "0::/");
    MAP_FOREACH(entry, &mounts->by_point) {
        const struct host_mount *mount = entry->value;
        if (line && text_equal(mount->type, "cgroup2") && text_equal(mount->root, "/"))
            return text_format("%s%.*s", mount->point, (int)strcspn(line + 3, "\n"), line + 3);
    }
    return NULL;
}

/* Root could write anywhere, but the rest of the tree is its manager's. */
static bool is_delegated(const char *directory)
{
    char controllers[256];
    struct stat status;
    return stat(directory, &status) == 0 && status.st_uid == geteuid() &&
           (!identity_is_root() || getxattr(directory, "user.delegate", NULL, 0) >= 0) &&
           strstr(
               read_setting(directory, "cgroup.subtree_control", controllers, sizeof controllers),
               "memory");
}

/* One that still has processes cannot be removed. */
static void remove_abandoned(const char *parent)
{
    auto_closedir DIR *directory = opendir(parent);
    for (const struct dirent *entry; directory && (entry = readdir(directory));)
        if (text_starts_with(entry->d_name, NAME_PREFIX))
            unlinkat(dirfd(directory), entry->d_name, AT_REMOVEDIR);
}

/* A cgroup with processes cannot have limited children, so the new one is beside ours. It has to
 * keep the limits that ours has. */
void cgroup_open(struct cgroup *cgroup, const struct mount_table *mounts, pid_t pid,
                 int64_t limit_mb)
{
    static const char *const inherited[] = {"pids.max", "cpu.max", "cpuset.cpus", "memory.high"};
    char value[256];
    auto_free char *own = find_own(mounts), *parent = own ? path_parent(own) : NULL;
    if (!parent || !is_delegated(parent) ||
        !text_equal(read_setting(own, "memory.max", value, sizeof value), "max\n"))
        return;
    remove_abandoned(parent);
    cgroup->path = text_format("%s/" NAME_PREFIX "%d", parent, getpid());
    auto_free char *process = text_format("%d", pid);
    int result = mkdir(cgroup->path, 0755);
    for (size_t i = 0; i < COUNT_OF(inherited) && result == 0; i++)
        if (read_setting(own, inherited[i], value, sizeof value)[0])
            result = file_write_setting(cgroup->path, inherited[i], value);
    file_write_setting(cgroup->path, "memory.swap.max", "0");
    cgroup_set_limit(cgroup, limit_mb);
    if (result < 0 || file_write_setting(cgroup->path, "memory.oom.group", "1") < 0 ||
        file_write_setting(cgroup->path, "cgroup.procs", process) < 0)
        cgroup_close(cgroup);
}

void cgroup_set_limit(struct cgroup *cgroup, int64_t limit_mb)
{
    if (!cgroup->path || cgroup->limit_mb == limit_mb)
        return;
    auto_free char *value = limit_mb ? text_format("%" PRId64 "M", limit_mb) : text_copy("max");
    cgroup->limit_mb = limit_mb;
    file_write_setting(cgroup->path, "memory.max", value);
}

bool cgroup_ran_out(const struct cgroup *cgroup)
{
    char events[512];
    const char *line =
        cgroup->path
            ? strstr(read_setting(cgroup->path, "memory.events", events, sizeof events), "\noom ")
            : NULL;
    return line && strtol(line + strlen("\noom "), NULL, 10) > 0;
}

void cgroup_close(struct cgroup *cgroup)
{
    if (cgroup->path)
        rmdir(cgroup->path);
    free(take_pointer(&cgroup->path));
}
