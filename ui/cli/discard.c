/* `discard`. */
#include "base/identity.h"
#include "ui/chosen.h"
#include "ui/cli/command.h"
#include "workspace/deputy.h"
#include "workspace/edit.h"
#include "workspace/ledger.h"
#include "workspace/selection.h"

/* A damaged manifest must not keep a workspace from being removed. */
static int discard_whole(const struct invocation *invocation, struct workspace *workspace,
                         struct error *error)
{
    if (workspace->directory < 0 || chosen_lock(invocation, workspace, error) < 0 ||
        store_remove(workspace->path, error) < 0)
        return error_report(error);
    say("discarded workspace %s", workspace->name);
    return 0;
}

static int discard_all(const struct invocation *invocation)
{
    const struct store *store = &invocation->store;
    struct error error;
    auto_strings struct strings names = {0};
    if (store_list(store, &names, &error) < 0)
        return error_report(&error);
    int status = 0;
    for (size_t i = 0; i < names.count; i++) {
        auto_workspace struct workspace workspace = WORKSPACE_CLOSED;
        workspace_open(&workspace, store, names.items[i], &error);
        status |= discard_whole(invocation, &workspace, &error);
    }
    return status;
}

static int discard_paths(const struct invocation *invocation, struct error *error)
{
    auto_workspace struct workspace workspace = WORKSPACE_CLOSED;
    auto_changes struct changes changes = {0};
    if (chosen_open(invocation, &workspace, error) != 0 ||
        chosen_lock(invocation, &workspace, error) < 0 ||
        ledger_read(&workspace, &changes, error) < 0)
        return -1;
    const char *unmatched = selection_add_paths(&changes, &invocation->operands);
    if (unmatched)
        return error_set(error, "workspace %s has no change at %s", workspace.name, unmatched);
    selection_complete(&changes, false);
    changes_keep(&changes, CHANGE_CHOSEN);
    if (ledger_unsettle(&workspace, error) < 0)
        return -1;
    for (size_t i = 0; i < changes.count; i = changes_subtree_end(&changes, i)) {
        int result = edit_release(&workspace, changes.items[i].path);
        if (result < 0)
            return error_code(error, result, "cannot discard %s", changes.items[i].path);
    }
    auto_free char *tally = changes_tally(&changes);
    if (ledger_settle(&workspace, NULL, error) < 0)
        return -1;
    say("discarded from workspace %s: %s", workspace.name, tally);
    return 0;
}

int command_discard(struct invocation *invocation)
{
    struct error error;
    auto_workspace struct workspace workspace = WORKSPACE_CLOSED;
    if (invocation->options.all && (invocation->options.workspace || invocation->operands.count)) {
        say("--all goes with neither --workspace nor paths");
        return STATUS_FAILED;
    }
    deputy_start();
    identity_own_files();
    store_sweep(&invocation->store);
    if (invocation->options.all)
        return discard_all(invocation);
    if (invocation->operands.count)
        return discard_paths(invocation, &error) < 0 ? error_report(&error) : 0;
    if (chosen_open(invocation, &workspace, &error) != CHOSEN_NONE)
        return discard_whole(invocation, &workspace, &error);
    say("%s to discard", error.message);
    return 0;
}
