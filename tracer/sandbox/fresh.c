#include "tracer/sandbox/fresh.h"

#include <fcntl.h>
#include <sys/mount.h>
#include <sys/stat.h>
#include <sys/sysmacros.h>

#include "base/file.h"
#include "base/memory.h"
#include "base/path.h"
#include "tracer/sandbox/bind.h"

static const struct {
    const char *path;
    unsigned major, minor;
} devices[] = {
    {"/dev/null", 1, 3},   {"/dev/zero", 1, 5},    {"/dev/full", 1, 7},
    {"/dev/random", 1, 8}, {"/dev/urandom", 1, 9}, {"/dev/tty", 5, 0},
};

static const char *const device_links[][2] = {
    {"dev/fd", "/proc/self/fd"},       {"dev/stdin", "/proc/self/fd/0"},
    {"dev/stdout", "/proc/self/fd/1"}, {"dev/stderr", "/proc/self/fd/2"},
    {"dev/ptmx", "pts/ptmx"},
};

const char *fresh_device_path(dev_t device)
{
    for (size_t i = 0; i < COUNT_OF(devices); i++)
        if (device == makedev(devices[i].major, devices[i].minor))
            return devices[i].path;
    return NULL;
}

static int mount_at(const char *path, const char *type, const char *options)
{
    unsigned long flags = MS_NOSUID | (text_equal(type, "devpts") ? MS_NOEXEC : MS_NODEV);
    if (mkdir(path, 0755) < 0 && errno != EEXIST)
        return -errno;
    return mount(type, path, type, flags, options) < 0 ? -errno : 0;
}

/* A read-only bind still does I/O, and keeps a chmod from the host's node. */
static int mount_dev(void)
{
    int result = mount_at("dev", "tmpfs", "mode=755");
    for (size_t i = 0; i < COUNT_OF(devices) && result == 0; i++) {
        const char *inside = path_relative(devices[i].path);
        result = mknod(inside, S_IFREG, 0) < 0
                     ? -errno
                     : bind_read_only(AT_FDCWD, devices[i].path, AT_FDCWD, inside);
    }
    for (size_t i = 0; i < COUNT_OF(device_links) && result == 0; i++)
        result = symlink(device_links[i][1], device_links[i][0]) < 0 ? -errno : 0;
    if (result == 0)
        result = mount_at("dev/pts", "devpts", "newinstance,ptmxmode=666,mode=620");
    if (result == 0 && mkdir("dev/shm", 01777) < 0)
        return -errno;
    return result;
}

/* Root is still root to the files in /proc, where uid alone decides: it could set a sysctl, or
 * chmod an entry for the whole host. */
static bool needs_cover(int proc, const char *name)
{
    struct stat status;
    if (name[0] >= '0' && name[0] <= '9')
        return false;
    if (fstatat(proc, name, &status, AT_SYMLINK_NOFOLLOW) < 0)
        return true;
    return !S_ISLNK(status.st_mode) &&
           (S_ISDIR(status.st_mode) || geteuid() == 0 || (status.st_mode & (S_IWGRP | S_IWOTH)));
}

static int mount_proc(void)
{
    if (mount("proc", "proc", "proc", MS_NOSUID | MS_NODEV | MS_NOEXEC, NULL) < 0)
        return -errno;
    auto_strings struct strings names = {0};
    auto_close int proc = directory_open(AT_FDCWD, "proc");
    int result = proc < 0 ? proc : directory_list(proc, &names);
    for (size_t i = 0; i < names.count && result == 0; i++)
        if (needs_cover(proc, names.items[i]))
            result = bind_read_only(proc, names.items[i], proc, names.items[i]);
    return result;
}

static int mount_run(void)
{
    auto_free char *own = text_format("run/user/%u", geteuid());
    int result = mount_at("run", "tmpfs", "mode=755");
    if (result == 0 &&
        (mkdir("run/lock", 01777) < 0 || mkdir("run/user", 0755) < 0 || mkdir(own, 0700) < 0))
        return -errno;
    return result;
}

int fresh_mount(const char *path, struct error *error)
{
    int result = text_equal(path, "/dev")    ? mount_dev()
                 : text_equal(path, "/proc") ? mount_proc()
                 : text_equal(path, "/run")  ? mount_run()
                                             : bind_read_only(AT_FDCWD, path, AT_FDCWD, path + 1);
    if (result == -EPERM && text_equal(path, "/proc"))
        return error_set(error, "cannot mount a new /proc, because parts of the present one are "
                                "masked; in Docker, add --security-opt systempaths=unconfined");
    return result < 0 ? error_code(error, result, "cannot set up %s", path) : 0;
}
