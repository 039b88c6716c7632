#include "workspace/snapshot.h"

#include <fcntl.h>

#include "base/clock.h"
#include "base/file.h"
#include "base/identity.h"
#include "base/memory.h"
#include "base/path.h"
#include "workspace/copy.h"
#include "workspace/deputy.h"
#include "workspace/ledger.h"
#include "workspace/renames.h"

#define SNAPSHOTS "snapshots"

static const char *const parts[] = {WORKSPACE_UPPER, WORKSPACE_LEDGER, RENAMES_FILE, MANIFEST_FILE};

/* Copies the parts into a new directory. Returns it, or -errno. */
static int copy_state(int from, const char *path)
{
    auto_copier struct copier copier = {.with_overlay_marks = true};
    deputy_start();
    identity_own_files();
    file_raise_descriptor_limit();
    int result = directory_remove(AT_FDCWD, path);
    if (result == 0)
        result = directory_make(AT_FDCWD, path, 0700);
    auto_close int to = result < 0 ? result : directory_open(AT_FDCWD, path);
    result = to < 0 ? to : 0;
    for (size_t i = 0; i < COUNT_OF(parts) && result == 0; i++) {
        struct entry part = {from, parts[i]};
        auto_free char *copy = path_join(path, part.name);
        if (fstatat(from, part.name, &part.status, AT_SYMLINK_NOFOLLOW) == 0)
            result = copy_tree(&copier, &part, to, copy);
    }
    if (result < 0)
        directory_remove(AT_FDCWD, path);
    return result < 0 ? result : take_fd(&to);
}

static int seal(const struct workspace *copy, bool settled, const char *final, struct error *error)
{
    if ((!settled && ledger_settle(copy, NULL, error) < 0) || workspace_sync(copy, error) < 0)
        return -1;
    if (renameat2(AT_FDCWD, copy->path, AT_FDCWD, final, RENAME_EXCHANGE) < 0 &&
        rename(copy->path, final) < 0)
        return error_errno(error, "cannot name the snapshot");
    return 0;
}

int snapshot_save(const struct workspace *workspace, const char *name, bool replace,
                  void (*thaw)(void), struct error *error)
{
    auto_free char *final = text_format("%s/" SNAPSHOTS "/%s", workspace->path, name);
    if (workspace_check_name(name, error) < 0)
        return -1;
    if (!replace && file_exists(AT_FDCWD, final))
        return error_set(error, "workspace %s has a snapshot %s already; --force replaces it",
                         workspace->name, name);

    auto_workspace struct workspace copy = WORKSPACE_CLOSED;
    bool settled = ledger_is_settled(workspace);
    copy.name = workspace->name;
    copy.path = text_format("%s/" SNAPSHOTS "/.new-%s", workspace->path, name);
    copy.directory = copy_state(workspace->directory, copy.path);
    thaw();
    if (copy.directory < 0)
        return error_code(error, copy.directory, "cannot copy workspace %s", workspace->name);
    int result = manifest_read(copy.directory, &copy.manifest, error) < 0
                     ? -1
                     : seal(&copy, settled, final, error);
    directory_remove(AT_FDCWD, copy.path);
    if (result == 0 && workspace->lock >= 0) /* that sync covered the workspace too */
        file_mark(workspace->directory, WORKSPACE_SYNCED);
    return result;
}

int snapshot_restore(struct workspace *workspace, const char *name, struct error *error)
{
    auto_free char *source = text_format(SNAPSHOTS "/%s", name);
    if (workspace_check_name(name, error) < 0 || snapshot_finish_restore(workspace, error) < 0)
        return -1;
    auto_close int snapshot = directory_open(workspace->directory, source);
    if (snapshot < 0)
        return error_set(error,
                         "workspace %s has no snapshot %s; `shadow-os list` shows those there are",
                         workspace->name, name);

    /* Every part has to be there, so that each can simply replace the workspace's. */
    auto_free char *path = path_join(workspace->path, WORKSPACE_INCOMING ".new");
    auto_close int copy = copy_state(snapshot, path);
    int result = copy < 0 ? copy : directory_make(copy, WORKSPACE_UPPER, 0755);
    if (result == 0 && (result = file_mark(copy, RENAMES_FILE)) == 0)
        result = file_mark(copy, WORKSPACE_LEDGER);
    if (result == 0 && renameat(AT_FDCWD, path, workspace->directory, WORKSPACE_INCOMING) < 0)
        result = -errno;
    if (result < 0)
        return error_code(error, result, "cannot copy snapshot %s", name);
    return snapshot_finish_restore(workspace, error);
}

/* The workspace stays the latest if it was, and it was written in this boot. */
static int adopt_manifest(struct workspace *workspace, int incoming, struct error *error)
{
    if (manifest_read(incoming, &workspace->manifest, error) < 0)
        return -1;
    workspace->manifest.started = clock_read(CLOCK_REALTIME);
    manifest_note_boot(&workspace->manifest);
    return manifest_write(workspace->directory, &workspace->manifest, error);
}

int snapshot_finish_restore(struct workspace *workspace, struct error *error)
{
    auto_close int incoming = directory_open(workspace->directory, WORKSPACE_INCOMING);
    if (incoming < 0)
        return 0;
    unlinkat(workspace->directory, WORKSPACE_SYNCED, 0);
    int result = directory_remove(workspace->directory, WORKSPACE_WORK);
    for (size_t i = 0; i < COUNT_OF(parts) && result == 0; i++) {
        if (text_equal(parts[i], MANIFEST_FILE) || !file_exists(incoming, parts[i]))
            continue;
        result = directory_remove(workspace->directory, parts[i]);
        if (result == 0 && renameat(incoming, parts[i], workspace->directory, parts[i]) < 0)
            result = -errno;
    }
    if (result == 0 && file_exists(incoming, MANIFEST_FILE) &&
        adopt_manifest(workspace, incoming, error) < 0)
        return -1;
    if (result == 0)
        result = directory_remove(workspace->directory, WORKSPACE_INCOMING);
    return result < 0 ? error_code(error, result, "cannot restore workspace %s", workspace->name)
                      : 0;
}

int snapshot_pass_on_verdict(const struct workspace *workspace, struct error *error)
{
    auto_strings struct strings names = {0};
    snapshot_list(workspace, &names);
    for (size_t i = 0; i < names.count; i++) {
        auto_free char *path = path_join(SNAPSHOTS, names.items[i]);
        auto_close int snapshot = directory_open(workspace->directory, path);
        CLEANUP(manifest_free) struct manifest saved = {0};
        if (manifest_read(snapshot, &saved, error) == 0 &&
            saved.started == workspace->manifest.started &&
            manifest_write(snapshot, &workspace->manifest, error) < 0)
            return error_wrap(error, "snapshot %s", names.items[i]);
    }
    return 0;
}

void snapshot_list(const struct workspace *workspace, struct strings *names)
{
    auto_strings struct strings entries = {0};
    auto_close int directory = directory_open(workspace->directory, SNAPSHOTS);
    if (directory >= 0)
        directory_list(directory, &entries);
    for (size_t i = 0; i < entries.count; i++)
        if (entries.items[i][0] != '.')
            strings_add(names, entries.items[i]);
}
