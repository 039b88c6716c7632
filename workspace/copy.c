#include "workspace/copy.h"

#include <fcntl.h>
#include <limits.h>

#include "base/file.h"
#include "base/identity.h"
#include "base/memory.h"
#include "base/path.h"
#include "workspace/attributes.h"

static char *inode_key(const struct entry *entry)
{
    return text_format("%lx:%lx", entry->status.st_dev, entry->status.st_ino);
}

static bool has_links(const struct entry *entry)
{
    return !S_ISDIR(entry->status.st_mode) && entry->status.st_nlink > 1;
}

void copier_remember(struct copier *copier, const struct entry *from, const char *path)
{
    if (!has_links(from))
        return;
    auto_free char *key = inode_key(from);
    struct map_entry *known = map_add(&copier->links, key);
    if (!known->value)
        known->value = text_copy(path);
}

static bool link_to_earlier(const struct copier *copier, const struct entry *from, int directory,
                            const char *name)
{
    auto_free char *key = inode_key(from);
    const struct map_entry *known = map_find(&copier->links, key);
    if (!known)
        return false;
    auto_cursor struct cursor copies =
        copier->tree ? cursor_open(copier->tree->root, ".") : cursor_open_host();
    int parent = cursor_parent(&copies, known->value);
    return parent >= 0 && linkat(parent, path_name(known->value), directory, name, 0) == 0;
}

/* The owner goes first, since a chown clears the setuid bit and the capabilities. An ordinary
 * user's copy takes its group from where it is, as a new file does. */
int copy_metadata(const struct copier *copier, int from, const struct stat *status, int to)
{
    if (identity_is_root() && fchown(to, status->st_uid, status->st_gid) < 0)
        return -errno;
    if (!copier->only_adds_attributes)
        attributes_remove_others(from, to); /* such as an ACL that it has just inherited */
    int result = attributes_copy(from, to, copier->with_overlay_marks);
    const struct timespec times[] = {status->st_atim, status->st_mtim};
    if (result == 0 && (fchmod(to, status->st_mode & ALLPERMS) < 0 || futimens(to, times) < 0))
        return -errno;
    return result;
}

int copy_directory_metadata(const struct copier *copier, const struct entry *from,
                            const struct entry *to)
{
    auto_close int original = entry_open(from), copy = directory_open(to->directory, to->name);
    if (original < 0 || copy < 0)
        return original < 0 ? original : copy;
    return copy_metadata(copier, original, &from->status, copy);
}

static int copy_file(const struct copier *copier, const struct entry *from, int directory,
                     const char *name)
{
    auto_close int original = entry_open(from);
    if (original < 0)
        return original;
    auto_close int copy = openat(directory, name, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
    int result = copy < 0 ? -errno : file_copy_contents(original, copy);
    if (result == 0)
        result = copy_metadata(copier, original, &from->status, copy);
    /* A network filesystem reports a failed write only now. */
    return result == 0 && close(take_fd(&copy)) < 0 ? -errno : result;
}

/* Neither a link nor a FIFO can be opened, so these go by name. */
static int copy_special(const struct entry *from, int directory, const char *name)
{
    const struct stat *status = &from->status;
    const struct timespec times[] = {status->st_atim, status->st_mtim};
    char target[PATH_MAX];
    bool is_link = S_ISLNK(status->st_mode);
    if (is_link ? file_read_link(from->directory, from->name, target, sizeof target) < 0 ||
                      symlinkat(target, directory, name) < 0
                : mknodat(directory, name, status->st_mode, status->st_rdev) < 0)
        return -errno;
    if ((identity_is_root() &&
         fchownat(directory, name, status->st_uid, status->st_gid, AT_SYMLINK_NOFOLLOW) < 0) ||
        (!is_link &&
         fchmodat(directory, name, status->st_mode & ALLPERMS, AT_SYMLINK_NOFOLLOW) < 0) ||
        utimensat(directory, name, times, AT_SYMLINK_NOFOLLOW) < 0)
        return -errno;
    return 0;
}

int copy_entry(struct copier *copier, const struct entry *from, int directory, const char *name,
               const char *path)
{
    mode_t mode = from->status.st_mode;
    if (!mode)
        return -ENOENT;
    if (S_ISDIR(mode))
        return mkdirat(directory, name, 0700) < 0 ? -errno : 0;
    if (has_links(from) && link_to_earlier(copier, from, directory, name))
        return 0;
    copier_remember(copier, from, path);
    return S_ISREG(mode) ? copy_file(copier, from, directory, name)
                         : copy_special(from, directory, name);
}

int copy_tree(struct copier *copier, const struct entry *from, int directory, const char *path)
{
    const char *name = path_name(path);
    int result = strlen(path) > 2 * (size_t)PATH_MAX
                     ? -ENAMETOOLONG
                     : copy_entry(copier, from, directory, name, path);
    if (result < 0 || !S_ISDIR(from->status.st_mode))
        return result;

    auto_strings struct strings names = {0};
    auto_close int original = entry_open(from), copy = directory_open(directory, name);
    result = original < 0 ? original : copy < 0 ? copy : directory_list(original, &names);
    for (size_t i = 0; i < names.count && result == 0; i++) {
        struct entry child = {original, names.items[i]};
        auto_free char *child_path = path_join(path, child.name);
        result = fstatat(original, child.name, &child.status, AT_SYMLINK_NOFOLLOW) < 0
                     ? -errno
                     : copy_tree(copier, &child, copy, child_path);
    }
    return result < 0 ? result : copy_metadata(copier, original, &from->status, copy);
}

int copy_as_stand_in(const struct entry *real, int directory, const char *name)
{
    const struct stat *status = &real->status;
    mode_t mode = identity_narrow_mode(real->directory, real->name, status);
    if (mkdirat(directory, name, 0700) < 0 ||
        (identity_is_root() && fchownat(directory, name, status->st_uid, status->st_gid, 0) < 0) ||
        fchmodat(directory, name, mode & ALLPERMS, 0) < 0)
        return -errno;
    auto_close int original = entry_open(real), copy = directory_open(directory, name);
    if (status->st_uid != geteuid() && !identity_is_root())
        return 0;
    attributes_remove_others(original, copy);
    return attributes_copy(original, copy, false);
}

void copier_free(struct copier *copier)
{
    map_free_with_values(&copier->links);
}
