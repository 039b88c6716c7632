#include "base/identity.h"

#include <fcntl.h>
#include <sched.h>

#include "base/file.h"
#include "base/memory.h"
#include "base/path.h"

bool identity_is_root(void)
{
    static enum {
        UNKNOWN,
        ROOT,
        ORDINARY
    } caller;
    if (caller == UNKNOWN)
        caller = geteuid() == 0 ? ROOT : ORDINARY;
    return caller == ROOT;
}

mode_t identity_narrow_mode(int directory, const char *path, const struct stat *status)
{
    if (identity_is_root() || status->st_uid == geteuid() || S_ISLNK(status->st_mode))
        return status->st_mode;
    return (status->st_mode & ~(S_IRWXU | S_ISUID | S_ISGID)) |
           (faccessat(directory, path, R_OK, 0) == 0 ? S_IRUSR : 0) |
           (faccessat(directory, path, W_OK, 0) == 0 ? S_IWUSR : 0) |
           (faccessat(directory, path, X_OK, 0) == 0 ? S_IXUSR : 0);
}

static int map_one(const char *process, const char *name, unsigned inside, unsigned outside)
{
    auto_free char *line = text_format("%u %u 1\n", inside, outside);
    return file_write_setting(process, name, line);
}

/* Root in a container has only the ranges in its own map. */
static int map_all(const char *process, const char *name)
{
    char own[4096], map[4096];
    auto_free char *own_path = path_join("/proc/self", name);
    ssize_t result = file_read_start(AT_FDCWD, own_path, own, sizeof own);
    if (result < 0)
        return (int)result;
    size_t length = 0;
    for (char *at = own; at[strspn(at, " \n")] && length < sizeof map - 64;) {
        unsigned long range[3];
        for (size_t i = 0; i < COUNT_OF(range); i++)
            range[i] = strtoul(at, &at, 10);
        length += sprintf(map + length, "%lu %lu %lu\n", range[0], range[0], range[2]);
    }
    return length ? file_write_setting(process, name, map) : -EINVAL;
}

static int map_user(const char *process, uid_t inside, uid_t uid, gid_t inside_group, gid_t gid)
{
    int result = file_write_setting(process, "setgroups", "deny");
    if (result == 0)
        result = map_one(process, "uid_map", inside, uid);
    return result < 0 ? result : map_one(process, "gid_map", inside_group, gid);
}

int identity_map_child(pid_t child)
{
    auto_free char *process = text_format("/proc/%d", child);
    if (!identity_is_root())
        return map_user(process, geteuid(), geteuid(), getegid(), getegid());
    int result = map_all(process, "uid_map");
    return result < 0 ? result : map_all(process, "gid_map");
}

/* Unmapped owners all look like 65534, so a caller who really is 65534 has to look different. */
static unsigned distinct_from_unmapped(unsigned id)
{
    enum {
        UNMAPPED = 65534
    };
    return id == UNMAPPED ? UNMAPPED - 1 : id;
}

void identity_own_files(void)
{
    static bool done;
    uid_t uid = geteuid();
    gid_t gid = getegid();
    if (!done && !identity_is_root() && unshare(CLONE_NEWUSER) == 0)
        map_user("/proc/self", distinct_from_unmapped(uid), uid, distinct_from_unmapped(gid), gid);
    done = true;
}
