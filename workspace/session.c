#include "workspace/session.h"

#include <sys/wait.h>

#include "base/clock.h"
#include "base/file.h"
#include "base/memory.h"
#include "base/path.h"
#include "workspace/journal.h"
#include "workspace/ledger.h"
#include "workspace/snapshot.h"
#include "workspace/upper.h"

/* In a child, because that takes a user namespace, and the run has to start outside any. */
static int repair(struct workspace *workspace, struct error *error)
{
    int status = -1;
    pid_t child = fork();
    if (child == 0) {
        struct changes changes = {0};
        if (ledger_read(workspace, &changes, error) < 0)
            error_report(error);
        _exit(0);
    }
    if (child > 0)
        waitpid(child, &status, 0);
    if (!ledger_is_settled(workspace))
        return error_set(error, "cannot repair workspace %s after its last run", workspace->name);
    return manifest_read(workspace->directory, &workspace->manifest, error);
}

int session_begin(struct workspace *workspace, const struct store *store, const char *name,
                  char *const *command, struct error *error)
{
    struct manifest *manifest = &workspace->manifest;
    auto_free char *directory = getcwd(NULL, 0);
    if (!directory)
        return error_errno(error, "cannot find the working directory");
    if (workspace_create(workspace, store, name, command[0], error) < 0)
        return -1;
    if (manifest->started && (journal_check_workspace(store, workspace->name, error) < 0 ||
                              (!ledger_is_settled(workspace) && repair(workspace, error) < 0)))
        return -1;
    workspace->was_incomplete = workspace_may_be_incomplete(workspace);

    strings_free(&manifest->command);
    for (; *command; command++)
        strings_add(&manifest->command, *command);
    free(manifest->directory);
    free(manifest->home);
    manifest->directory = take_pointer(&directory);
    manifest->home = path_home() ? realpath(path_home(), NULL) : NULL;
    manifest->started = clock_read(CLOCK_REALTIME);
    manifest_note_boot(manifest);
    if (manifest_write(workspace->directory, manifest, error) < 0)
        return error_wrap(error, "%s", workspace->path);
    return ledger_unsettle(workspace, error);
}

static void renew_list(const struct workspace *workspace, struct strings *recorded,
                       struct strings *fresh)
{
    for (size_t i = 0; i < recorded->count; i++)
        if (upper_look(workspace->directory, recorded->items[i]) != UPPER_ABSENT)
            strings_add(fresh, recorded->items[i]);
    strings_sort_unique(fresh);
    strings_free(recorded);
    *recorded = *fresh;
    *fresh = (struct strings){0};
}

int session_record_view(struct workspace *workspace, struct manifest *view, struct error *error)
{
    struct manifest *manifest = &workspace->manifest;
    renew_list(workspace, &manifest->hidden, &view->hidden);
    renew_list(workspace, &manifest->secret_places, &view->secret_places);
    renew_list(workspace, &manifest->stand_ins, &view->stand_ins);
    renew_list(workspace, &manifest->decoys, &view->decoys);
    return manifest_write(workspace->directory, manifest, error);
}

int session_record_denied(struct workspace *workspace, const struct strings *patterns,
                          const char *root, struct error *error)
{
    struct strings *recorded = &workspace->manifest.denied;
    if (!patterns->count && !recorded->count)
        return 0;
    strings_free(recorded);
    for (size_t i = 0; i < patterns->count; i++)
        strings_take(recorded, path_join(root, patterns->items[i]));
    return manifest_write(workspace->directory, &workspace->manifest, error);
}

int session_collect(struct workspace *workspace, struct changes *changes, struct error *error)
{
    /* The tracer has added what it hid since this process read the manifest. */
    if (manifest_read(workspace->directory, &workspace->manifest, error) < 0)
        return -1;
    return ledger_compute(workspace, NULL, changes, error);
}

int session_end(struct workspace *workspace, int result, enum retention retention,
                struct changes *changes, bool *kept, struct error *error)
{
    auto_strings struct strings snapshots = {0};
    snapshot_list(workspace, &snapshots);
    *kept = retention != RETAIN_NEVER && (retention == RETAIN_ALWAYS || result < 0 ||
                                          changes_count_shown(changes) || snapshots.count);
    if (!*kept && store_remove(workspace->path, error) < 0)
        result = -1;
    if (*kept && result == 0)
        result = ledger_record(workspace, changes, error);
    changes_drop(changes, CHANGE_NONE);
    return result;
}

void session_abandon(struct workspace *workspace)
{
    if (workspace->lock >= 0 && workspace->is_new &&
        !file_exists(workspace->directory, WORKSPACE_UPPER))
        store_remove(workspace->path, &(struct error){0});
}

int session_mark_dangerous(struct workspace *workspace, struct error *error)
{
    workspace->manifest.is_dangerous = true;
    if (manifest_write(workspace->directory, &workspace->manifest, error) < 0)
        return -1;
    return snapshot_pass_on_verdict(workspace, error);
}
