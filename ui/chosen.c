#include "ui/chosen.h"

#include "workspace/journal.h"
#include "workspace/ledger.h"
#include "workspace/selection.h"

void chosen_warn_incomplete(const struct workspace *workspace)
{
    say("workspace %s may be incomplete: it was not synced to disk before the last reboot",
        workspace->name);
}

int chosen_open(const struct invocation *invocation, struct workspace *workspace,
                struct error *error)
{
    const char *name = invocation->options.workspace;
    auto_strings struct strings names = {0};
    if (!name && store_list(&invocation->store, &names, error) < 0)
        return -1;
    if (!name && !names.count) {
        error_describe(error, 0, "there is no workspace");
        return CHOSEN_NONE;
    }
    if (workspace_open(workspace, &invocation->store, name ? name : names.items[0], error) < 0)
        return -1;
    if (workspace_may_be_incomplete(workspace))
        chosen_warn_incomplete(workspace);
    return 0;
}

int chosen_lock(const struct invocation *invocation, struct workspace *workspace,
                struct error *error)
{
    if (workspace_lock(workspace, error) < 0)
        return -1;
    return journal_check_workspace(&invocation->store, workspace->name, error);
}

int chosen_read(const struct invocation *invocation, struct workspace *workspace,
                struct changes *changes, struct error *error)
{
    int result = chosen_open(invocation, workspace, error);
    if (result == CHOSEN_NONE)
        say("%s, so there are no changes", error->message);
    if (result != 0 || ledger_read(workspace, changes, error) < 0)
        return result ? result : -1;
    ledger_compare_with_host(workspace, changes);
    const char *unmatched = selection_add_paths(changes, &invocation->operands);
    if (unmatched)
        say("workspace %s has no change at %s", workspace->name, unmatched);
    if (invocation->operands.count)
        selection_add_halves(changes);
    changes_keep(changes, CHANGE_CHOSEN);
    return 0;
}

size_t chosen_fold_above(const struct invocation *invocation)
{
    enum {
        FOLD_ABOVE = 20
    };
    return invocation->operands.count ? SIZE_MAX : FOLD_ABOVE;
}
