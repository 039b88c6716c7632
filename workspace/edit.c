#include "workspace/edit.h"

#include <fcntl.h>

#include "base/file.h"
#include "base/memory.h"
#include "base/path.h"
#include "workspace/copy.h"
#include "workspace/upper.h"

#define SPARE WORKSPACE_WORK "/spare"

/* A tree leaves the upper layer in one step, so that a crash cannot leave half of it. */
static int remove_at_once(const struct workspace *workspace, int parent, const char *name)
{
    if (unlinkat(parent, name, 0) == 0 || errno == ENOENT)
        return 0;
    int result = directory_remove(workspace->directory, SPARE);
    if (result == 0 && renameat(parent, name, workspace->directory, SPARE) < 0)
        return directory_remove(parent, name); /* the disk is full */
    return result < 0 ? result : directory_remove(workspace->directory, SPARE);
}

static int cover(int directory, const char *name)
{
    auto_close int child = directory_open(directory, name);
    if (child == -ENOENT)
        return upper_make_whiteout(directory, name);
    return child < 0 ? 0 : upper_set_opaque(child);
}

/* Hides each of the real directory's entries on its own, in place of all at once. */
static int open_up(int directory, const struct entry *real)
{
    auto_strings struct strings names = {0};
    auto_close int real_directory = entry_open(real);
    int result = real_directory < 0 ? real_directory : directory_list(real_directory, &names);
    for (size_t i = 0; i < names.count && result == 0; i++)
        result = cover(directory, names.items[i]);
    return result < 0 ? result : upper_clear_opaque(directory);
}

/* Turns a whiteout into a directory that hides the same. */
static int revive(const struct workspace *workspace, const struct entry *stored,
                  const struct entry *real)
{
    int result = directory_remove(workspace->directory, SPARE);
    if (result == 0)
        result = copy_as_stand_in(real, workspace->directory, SPARE);
    auto_close int spare = result < 0 ? result : directory_open(workspace->directory, SPARE);
    result = spare < 0 ? spare : upper_set_opaque(spare);
    if (result == 0 && renameat2(workspace->directory, SPARE, stored->directory, stored->name,
                                 RENAME_EXCHANGE) < 0)
        return -errno;
    return result;
}

/* Lets the real directory at `path` show through. Returns 1 if the workspace has nothing there. */
static int make_transparent(const struct workspace *workspace, struct cursor *upper,
                            struct cursor *host, const char *path)
{
    struct entry stored, real;
    int result = cursor_find(upper, path, &stored);
    if (result < 0 || !stored.status.st_mode)
        return result < 0 ? result : 1;
    bool removed = upper_is_whiteout(&stored.status);
    if (cursor_find(host, path, &real) < 0 || !S_ISDIR(real.status.st_mode))
        return !S_ISDIR(stored.status.st_mode);
    if (removed && (result = revive(workspace, &stored, &real)) < 0)
        return result;
    auto_close int directory = directory_open(stored.directory, stored.name);
    if (directory < 0)
        return -ENOTDIR;
    return upper_is_opaque(directory) ? open_up(directory, &real) : 0;
}

int edit_release(const struct workspace *workspace, const char *path)
{
    auto_cursor struct cursor upper = cursor_open(workspace->directory, WORKSPACE_UPPER);
    auto_cursor struct cursor host = cursor_open_host();
    for (const char *slash = path; (slash = strchr(slash + 1, '/'));) {
        auto_free char *above = must(strndup(path, slash - path));
        int result = make_transparent(workspace, &upper, &host, above);
        if (result)
            return result < 0 ? result : 0;
    }
    int parent = cursor_parent(&upper, path);
    return parent < 0 ? parent : remove_at_once(workspace, parent, path_name(path));
}

int edit_drop_whiteout(struct cursor *upper, const char *path)
{
    struct entry stored;
    if (cursor_find(upper, path, &stored) < 0 || !upper_is_whiteout(&stored.status))
        return 0;
    return unlinkat(stored.directory, stored.name, 0) < 0 ? -errno : 0;
}

int edit_clear(const struct workspace *workspace)
{
    return remove_at_once(workspace, workspace->directory, WORKSPACE_UPPER);
}

/* `covered`: the workspace has removed this directory, so a removal in it says nothing new. `to` is
 * then -1 unless it has also made a new one. -EEXIST for a path that both have changed. */
static int merge_entry(int from, int to, const char *name, bool covered, bool for_real)
{
    struct stat theirs, ours = {0};
    if (fstatat(from, name, &theirs, AT_SYMLINK_NOFOLLOW) < 0)
        return errno == ENOENT ? 0 : -errno;
    bool is_free = to >= 0 && fstatat(to, name, &ours, AT_SYMLINK_NOFOLLOW) < 0;
    if (upper_is_whiteout(&theirs) && ((covered && !ours.st_mode) || upper_is_whiteout(&ours)))
        return 0;
    if (is_free && !(covered && S_ISDIR(theirs.st_mode)))
        return for_real && renameat(from, name, to, name) < 0 ? -errno : 0;
    if (!S_ISDIR(theirs.st_mode))
        return -EEXIST;

    auto_strings struct strings names = {0};
    auto_close int their_directory = directory_open(from, name);
    auto_close int our_directory = S_ISDIR(ours.st_mode) ? directory_open(to, name) : -1;
    int result = their_directory < 0 ? their_directory : directory_list(their_directory, &names);
    covered |= our_directory < 0 || upper_is_opaque(our_directory);
    for (size_t i = 0; i < names.count && result == 0; i++)
        result = merge_entry(their_directory, our_directory, names.items[i], covered, for_real);
    return result;
}

bool edit_can_merge(const struct workspace *workspace, int other_parent)
{
    return merge_entry(other_parent, workspace->directory, WORKSPACE_UPPER, false, false) == 0;
}

int edit_merge(const struct workspace *workspace, int other_parent)
{
    return merge_entry(other_parent, workspace->directory, WORKSPACE_UPPER, false, true);
}
