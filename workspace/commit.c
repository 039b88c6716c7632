#include "workspace/commit.h"

#include <fcntl.h>

#include "base/file.h"
#include "base/path.h"
#include "workspace/change_file.h"
#include "workspace/edit.h"
#include "workspace/ledger.h"
#include "workspace/renames.h"

bool commit_plan(const struct workspace *workspace, struct changes *changes,
                 struct transaction *transaction)
{
    bool whole = true;
    for (size_t i = 0; i < changes->count; i++) {
        unsigned flags = changes->items[i].flags;
        whole &= (flags & (CHANGE_CHOSEN | CHANGE_NONE)) && !(flags & CHANGE_IN_PART);
    }
    changes_keep(changes, CHANGE_CHOSEN | CHANGE_NEEDED);
    transaction->plan = *changes;
    *changes = (struct changes){0};
    transaction->source = cursor_open(workspace->directory, WORKSPACE_UPPER);
    transaction_check(transaction);
    return whole;
}

/* What is committed leaves the workspace, or it would hide later changes to the real files. */
static int prune(const struct workspace *workspace, const struct changes *plan)
{
    auto_cursor struct cursor upper = cursor_open(workspace->directory, WORKSPACE_UPPER);
    for (size_t i = 0; i < plan->count;) {
        const struct change *change = &plan->items[i];
        if (change->flags & (CHANGE_IN_PART | CHANGE_NONE)) {
            i++;
            continue;
        }
        /* A directory that the program removed stays so, though a part of it is gone for real. */
        int result = change->new_mode ? edit_release(workspace, change->path)
                                      : edit_drop_whiteout(&upper, change->path);
        if (result < 0)
            return result;
        i = changes_subtree_end(plan, i);
    }
    return 0;
}

static int update_workspace(struct workspace *workspace, const struct transaction *transaction,
                            struct error *error)
{
    bool whole = file_exists(transaction->directory, JOURNAL_WHOLE);
    if (ledger_unsettle(workspace, error) < 0)
        return -1;
    int result = whole ? edit_clear(workspace) : prune(workspace, &transaction->plan);
    if (result < 0)
        return error_code(error, result, "cannot update workspace %s", workspace->name);
    if (whole) {
        unlinkat(workspace->directory, WORKSPACE_LEDGER, 0);
        renameat(workspace->directory, RENAMES_FILE, transaction->directory, RENAMES_FILE);
    }
    if (ledger_settle(workspace, NULL, error) < 0)
        return -1;
    return whole ? 0 : workspace_sync(workspace, error);
}

static int carry_out(struct journal *journal, struct workspace *workspace,
                     struct transaction *transaction, struct error *error)
{
    if (!file_exists(transaction->directory, JOURNAL_APPLIED)) {
        if (transaction_apply(transaction, error) < 0)
            return -1;
        int result = file_mark(transaction->directory, JOURNAL_APPLIED);
        if (result < 0)
            return error_code(error, result, "cannot write in %s", journal->path);
    }
    if (update_workspace(workspace, transaction, error) < 0)
        return -1;
    return journal_finish(journal, transaction, error);
}

int commit_apply(struct journal *journal, struct workspace *workspace, bool whole,
                 struct transaction *transaction, struct error *error)
{
    size_t before = journal->entries.count;
    if (journal_add(journal, workspace, whole, transaction, error) == 0 &&
        carry_out(journal, workspace, transaction, error) == 0)
        return 0;
    if (journal->entries.count > before && !transaction_has_begun(transaction->directory))
        journal_remove_latest(journal, &(struct error){0});
    return -1;
}

int commit_drop_unbegun(struct journal *journal, struct error *error)
{
    enum journal_state state = journal_state(journal);
    if (state < JOURNAL_COMMITTING)
        return 0;
    auto_transaction struct transaction killed = TRANSACTION_CLOSED;
    int result = journal_load(journal, state == JOURNAL_UNDOING, &killed, error);
    if (transaction_has_begun(killed.directory))
        return 0;
    if (result == 0)
        transaction_sweep(&killed);
    if (state == JOURNAL_UNDOING)
        return 0;
    return journal_remove_latest(journal, error) < 0 ? -1 : 1;
}

int commit_resume(struct journal *journal, struct transaction *transaction, struct error *error)
{
    auto_workspace struct workspace workspace = WORKSPACE_CLOSED;
    if (workspace_open(&workspace, journal->store, journal_workspace(journal), error) < 0 ||
        workspace_lock(&workspace, error) < 0 ||
        journal_load(journal, false, transaction, error) < 0)
        return -1;
    if (!file_exists(transaction->directory, JOURNAL_APPLIED)) {
        transaction->source = cursor_open(workspace.directory, WORKSPACE_UPPER);
        transaction_sweep(transaction);
        transaction_check(transaction);
        if (transaction->problems.count)
            return -1;
        int result =
            change_file_write(transaction->directory, JOURNAL_PLAN, &transaction->plan, true);
        if (result < 0)
            return error_code(error, result, "cannot write in %s", journal->path);
    }
    return carry_out(journal, &workspace, transaction, error);
}
