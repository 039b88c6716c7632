/* `discard`. */
#include "base/identity.h"
#include "ui/cli/chosen.h"

/* A damaged manifest must not keep a workspace from being removed. */
static int discard_whole(struct workspace *workspace, struct error *error)
{
    if (workspace->directory < 0 || workspace_lock(workspace, error) < 0 ||
        workspace_end(workspace, false, error) < 0)
        return error_report(error);
    say("discarded workspace %s", workspace->name);
    return 0;
}

static int discard_all(const struct store *store)
{
    struct error error;
    auto_strings struct strings names = {0};
    if (store_list(store, &names, &error) < 0)
        return error_report(&error);
    int status = 0;
    for (size_t i = 0; i < names.count; i++) {
        auto_workspace struct workspace workspace = WORKSPACE_CLOSED;
        workspace_open(&workspace, store, names.items[i], &error);
        status |= discard_whole(&workspace, &error);
    }
    return status;
}

int command_discard(struct invocation *invocation)
{
    struct error error;
    auto_workspace struct workspace workspace = WORKSPACE_CLOSED;
    if (invocation->options.all && invocation->options.workspace) {
        say("give --all or --workspace, not both");
        return STATUS_FAILED;
    }
    identity_own_files();
    store_sweep(&invocation->store);
    if (invocation->options.all)
        return discard_all(&invocation->store);
    if (chosen_open(invocation, &workspace, &error) == CHOSEN_NONE)
        return 0;
    return discard_whole(&workspace, &error);
}
