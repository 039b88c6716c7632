#include "workspace/store.h"

#include <fcntl.h>
#include <linux/magic.h>
#include <sys/stat.h>
#include <sys/statfs.h>
#include <sys/xattr.h>

#include "base/file.h"
#include "base/memory.h"
#include "base/path.h"
#include "workspace/manifest.h"

#define WORKSPACES "workspaces"
#define TRASH_PREFIX ".trash-"
#define ADVICE "set vfs.cow_dir in the policy, or XDG_STATE_HOME, to a directory"

int store_locate(struct store *store, const char *configured, struct error *error)
{
    auto_free char *path =
        configured ? text_copy(configured) : path_xdg("XDG_STATE_HOME", ".local/state");
    if (!path)
        return error_set(error, "there is no home to keep workspaces in; " ADVICE " of yours");
    auto_free char *workspaces = path_join(path, WORKSPACES);
    store->workspaces = must(path_locate(workspaces));
    store->path = path_parent(store->workspaces);
    store->is_default = !configured;
    return 0;
}

static int check_filesystem(const struct store *store, int directory, struct error *error)
{
    static const char probe[] = "user.shadow-os";
    struct statfs filesystem;
    if (fstatfs(directory, &filesystem) == 0 && filesystem.f_type == OVERLAYFS_SUPER_MAGIC)
        return error_set(
            error,
            "the state directory %s is on overlayfs, as in a container, and an overlay "
            "cannot keep its changes there; " ADVICE " on a volume or a tmpfs",
            store->path);
    if (fgetxattr(directory, probe, NULL, 0) < 0 && fsetxattr(directory, probe, "", 0, 0) < 0)
        return error_set(error,
                         "the state directory %s takes no extended attributes (%s), which an "
                         "overlay needs; " ADVICE " on ext4, XFS or Btrfs",
                         store->path, strerror(errno));
    return 0;
}

int store_prepare(const struct store *store, struct error *error)
{
    int result = directory_make(AT_FDCWD, store->workspaces, 0700);
    auto_close int directory = result < 0 ? result : directory_open(AT_FDCWD, store->workspaces);
    if (directory < 0)
        return error_set(error, "cannot use the state directory %s: %s; " ADVICE " of yours",
                         store->path, strerror(-directory));
    struct stat status;
    if (fstat(directory, &status) < 0 || status.st_uid != geteuid())
        return error_set(error, "the state directory %s is another user's; " ADVICE " of yours",
                         store->path);
    /* A workspace can hold copies of private files, and setuid programs. */
    if ((status.st_mode & ALLPERMS) != 0700 && fchmod(directory, 0700) < 0)
        return error_errno(error, "cannot make %s private", store->workspaces);
    return check_filesystem(store, directory, error);
}

void store_private_paths(const struct store *store, struct strings *paths)
{
    strings_add(paths, store->is_default ? store->path : store->workspaces);
    auto_store struct store usual = {0};
    if (store_locate(&usual, NULL, &(struct error){0}) == 0 && access(usual.workspaces, F_OK) == 0)
        strings_add(paths, usual.path);
}

struct listed {
    char *name;
    int64_t started;
};

static int compare_latest_first(const void *a, const void *b)
{
    const struct listed *x = a, *y = b;
    return (x->started < y->started) - (x->started > y->started);
}

int store_list(const struct store *store, struct strings *names, struct error *error)
{
    auto_strings struct strings entries = {0};
    auto_close int directory = directory_open(AT_FDCWD, store->workspaces);
    int result = directory < 0 ? directory : directory_list(directory, &entries);
    if (result < 0 && result != -ENOENT)
        return error_code(error, result, "cannot list %s", store->workspaces);

    auto_free struct listed *listed = allocate((entries.count + 1) * sizeof *listed);
    size_t count = 0;
    for (size_t i = 0; i < entries.count; i++) {
        char *name = entries.items[i];
        struct manifest manifest = {0};
        auto_close int workspace = name[0] == '.' ? -1 : directory_open(directory, name);
        if (workspace >= 0 && manifest_read(workspace, &manifest, error) != -ENOENT)
            listed[count++] = (struct listed){name, manifest.started};
        manifest_free(&manifest);
    }
    qsort(listed, count, sizeof *listed, compare_latest_first);
    for (size_t i = 0; i < count; i++)
        strings_add(names, listed[i].name);
    return 0;
}

int store_remove(const char *path, struct error *error)
{
    auto_free char *parent = path_parent(path);
    auto_free char *trash =
        text_format("%s/" TRASH_PREFIX "%d-%s", parent, getpid(), path_name(path));
    /* On a full disk even the rename can fail, and that is when a removal is needed most. */
    int result = directory_remove(AT_FDCWD, rename(path, trash) == 0 ? trash : path);
    return result < 0 ? error_code(error, result, "cannot remove %s", path) : 0;
}

void store_sweep(const struct store *store)
{
    auto_strings struct strings entries = {0};
    auto_close int directory = directory_open(AT_FDCWD, store->workspaces);
    if (directory < 0 || directory_list(directory, &entries) < 0)
        return;
    for (size_t i = 0; i < entries.count; i++)
        if (text_starts_with(entries.items[i], TRASH_PREFIX))
            directory_remove(directory, entries.items[i]);
}

void store_close(struct store *store)
{
    free(take_pointer(&store->path));
    free(take_pointer(&store->workspaces));
}
