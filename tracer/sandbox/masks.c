#include "tracer/sandbox/masks.h"

#include <fcntl.h>
#include <limits.h>
#include <sys/mount.h>

#include "base/file.h"
#include "base/memory.h"
#include "base/path.h"
#include "tracer/sandbox/bind.h"

/* A device on a nodev mount, which not even root can open. As a mount point it cannot be replaced.
 */
#define FILE_MASK "/dev/.denied"

int masks_prepare(struct error *error)
{
    int result = mknod(FILE_MASK, S_IFCHR, 0) < 0
                     ? -errno
                     : bind_read_only(AT_FDCWD, FILE_MASK, AT_FDCWD, FILE_MASK);
    return result < 0 ? error_code(error, result, "cannot make " FILE_MASK) : 0;
}

/* Returns 1 if there is nothing there to mask. */
static int mask(int root, const char *path)
{
    struct stat status;
    auto_close int target = file_open_without_links(root, path_relative(path), O_PATH);
    if (target == -ENOENT || target == -ENOTDIR || target == -ELOOP || target == -EACCES)
        return 1;
    if (target < 0 || fstat(target, &status) < 0)
        return target < 0 ? target : -errno;
    struct fd_path place = path_of_fd(target);
    int result = S_ISDIR(status.st_mode) ? mount("tmpfs", place.text, "tmpfs",
                                                 MS_RDONLY | MS_NODEV | MS_NOSUID, "mode=0")
                                         : mount(FILE_MASK, place.text, NULL, MS_BIND, NULL);
    return result < 0 ? -errno : 0;
}

/* A mask does not reach a process that is in the directory already. */
static void find_inside(const struct map *fresh, struct strings *inside)
{
    auto_closedir DIR *processes = fresh->count ? opendir("/proc") : NULL;
    for (const struct dirent *entry; processes && (entry = readdir(processes));) {
        auto_free char *link = path_join(entry->d_name, "cwd"),
                       *comm = path_join(entry->d_name, "comm");
        char directory[PATH_MAX], name[32];
        if (strtol(entry->d_name, NULL, 10) > 1 &&
            file_read_link(dirfd(processes), link, directory, sizeof directory) > 0 &&
            map_find_ancestor(fresh, directory) &&
            file_read_start(dirfd(processes), comm, name, sizeof name) > 0)
            strings_take(inside, text_format("%.*s (pid %s)", (int)strcspn(name, "\n"), name,
                                             entry->d_name));
    }
}

int masks_apply(struct masks *masks, const struct strings *paths, struct strings *inside,
                struct error *error)
{
    auto_map struct map wanted = {0}, fresh = {0};
    auto_close int root = open("/", O_PATH | O_CLOEXEC);
    for (size_t i = 0; i < paths->count; i++)
        map_add(&wanted, paths->items[i]);
    for (struct map_entry *entry = map_first(&masks->mounted), *next; entry; entry = next) {
        next = map_next(entry);
        if (!map_find(&wanted, entry->key) &&
            umount2(entry->key, MNT_DETACH | UMOUNT_NOFOLLOW) == 0)
            map_remove(&masks->mounted, entry->key);
    }
    MAP_FOREACH(entry, &wanted) {
        int result = map_find_ancestor(&masks->mounted, entry->key) ? 1 : mask(root, entry->key);
        if (result < 0)
            return error_code(error, result, "vfs.deny: cannot mask %s", entry->key);
        if (result == 0) {
            map_add(&masks->mounted, entry->key);
            map_add(&fresh, entry->key);
        }
    }
    find_inside(&fresh, inside);
    return 0;
}
