#include "ui/cli/chosen.h"

int chosen_open(const struct invocation *invocation, struct workspace *workspace,
                struct error *error)
{
    const char *name = invocation->options.workspace;
    auto_strings struct strings names = {0};
    if (!name && store_list(&invocation->store, &names, error) < 0)
        return -1;
    if (!name && !names.count) {
        say("there is no workspace, so there are no changes");
        return CHOSEN_NONE;
    }
    return workspace_open(workspace, &invocation->store, name ? name : names.items[0], error) < 0
               ? -1
               : 0;
}
