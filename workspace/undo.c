/* The undo half of commit.h. */
#include <fcntl.h>

#include "base/clock.h"
#include "base/file.h"
#include "base/memory.h"
#include "workspace/commit.h"
#include "workspace/edit.h"
#include "workspace/ledger.h"
#include "workspace/renames.h"

/* Closes a commit that was cut short, with only what it got done. Its workspace is still whole. */
static int abandon(struct journal *journal, struct error *error)
{
    auto_workspace struct workspace workspace = WORKSPACE_CLOSED;
    auto_transaction struct transaction commit = TRANSACTION_CLOSED;
    auto_close int entry = journal_open_latest(journal);
    if (file_exists(entry, JOURNAL_APPLIED))
        return commit_resume(journal, &commit, error);
    if (workspace_open(&workspace, journal->store, journal_workspace(journal), error) < 0 ||
        journal_load(journal, false, &commit, error) < 0)
        return -1;
    commit.source = cursor_open(workspace.directory, WORKSPACE_UPPER);
    transaction_sweep(&commit);
    transaction_check(&commit);

    auto_cursor struct cursor host = cursor_open_host(),
                              backup = cursor_open(entry, WORKSPACE_UPPER);
    for (size_t i = 0; i < commit.plan.count; i++) {
        struct change *change = &commit.plan.items[i];
        struct entry real, kept;
        cursor_find(&host, change->path, &real);
        cursor_find(&backup, change->path, &kept);
        bool half_replaced = !real.status.st_mode && kept.status.st_mode && change->old_mode;
        if (commit.steps[i] != STEP_NONE && commit.steps[i] != STEP_ADJUST && !half_replaced)
            change->flags |= CHANGE_ALREADY;
    }
    int result = file_mark(entry, JOURNAL_ABANDONED);
    if (result < 0)
        return error_code(error, result, "cannot write in %s", journal->path);
    return journal_finish(journal, &commit, error);
}

static int apply(const struct journal *journal, struct transaction *undo, struct error *error)
{
    if (file_exists(undo->directory, JOURNAL_APPLIED))
        return 0;
    transaction_sweep(undo);
    transaction_check(undo);
    if (undo->problems.count || transaction_apply(undo, error) < 0)
        return -1;
    int result = file_mark(undo->directory, JOURNAL_APPLIED);
    return result < 0 ? error_code(error, result, "cannot write in %s", journal->path) : 0;
}

/* The workspace that the commit came from, if the changes still fit in it, or else a new one. */
static int open_home(const struct journal *journal, const struct transaction *undo, bool must_fit,
                     struct workspace *workspace, struct error *error)
{
    enum {
        ATTEMPTS = 100,
        STEM = 48
    };
    const char *origin = journal_workspace(journal);
    for (int attempt = 0; attempt < ATTEMPTS; attempt++) {
        auto_free char *name =
            attempt ? text_format("%.*s-undone-%d", STEM, origin, attempt) : text_copy(origin);
        auto_changes struct changes unused = {0};
        if (workspace_create(workspace, journal->store, name, NULL, error) == 0 &&
            (!workspace->manifest.started || ledger_read(workspace, &unused, error) == 0) &&
            (!must_fit || edit_can_merge(workspace, undo->directory)))
            return 0;
        workspace_close(workspace);
    }
    return error_wrap(error, "cannot keep the changes that were taken back");
}

static int give_back(struct journal *journal, struct transaction *undo, struct workspace *workspace,
                     struct error *error)
{
    auto_close int entry = journal_open_latest(journal);
    bool abandoned = file_exists(entry, JOURNAL_ABANDONED);
    /* The backups are links to the files that are back, so this moves their ctimes again. */
    directory_remove(entry, WORKSPACE_UPPER);
    undos_add(journal->directory,
              (struct period){transaction_began_at(undo->directory), clock_read(CLOCK_REALTIME)});
    if (open_home(journal, undo, !abandoned, workspace, error) < 0 ||
        (!workspace->manifest.started && manifest_read(entry, &workspace->manifest, error) < 0))
        return -1;
    /* The real files are new, by our own doing; and this is now the latest workspace. */
    workspace->manifest.started = clock_read(CLOCK_REALTIME);
    if (ledger_unsettle(workspace, error) < 0 ||
        manifest_write(workspace->directory, &workspace->manifest, error) < 0)
        return -1;
    int result = abandoned ? 0 : edit_merge(workspace, undo->directory);
    if (result < 0)
        return error_code(error, result, "cannot give the changes back to workspace %s",
                          workspace->name);
    renameat2(entry, RENAMES_FILE, workspace->directory, RENAMES_FILE, RENAME_NOREPLACE);
    transaction_invert(undo);
    if (ledger_settle(workspace, &undo->plan, error) < 0)
        return -1;
    return workspace_sync(workspace, error);
}

int commit_undo(struct journal *journal, struct transaction *transaction, char **name,
                struct error *error)
{
    auto_workspace struct workspace workspace = WORKSPACE_CLOSED;
    if ((journal_state(journal) == JOURNAL_COMMITTING && abandon(journal, error) < 0) ||
        journal_load(journal, true, transaction, error) < 0 ||
        apply(journal, transaction, error) < 0 ||
        give_back(journal, transaction, &workspace, error) < 0)
        return -1;
    *name = text_copy(workspace.name);
    return journal_remove_latest(journal, error);
}
