/* `snapshot` and `restore`. */
#include "workspace/snapshot.h"

#include <sys/socket.h>

#include "ui/chosen.h"
#include "ui/cli/command.h"
#include "workspace/ledger.h"

static int freezer = -1;

static void thaw(void)
{
    close_fd(&freezer);
}

/* The run answers once every task has stopped, and stands still until we hang up. */
static bool freeze(const struct workspace *workspace)
{
    struct sockaddr_un address = workspace_socket_address(workspace, WORKSPACE_FREEZER);
    char answer;
    freezer = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0);
    if (connect(freezer, (struct sockaddr *)&address, sizeof address) == 0 &&
        read(freezer, &answer, 1) == 1)
        return true;
    thaw();
    return false;
}

/* A run that is just starting, or just ending, neither answers nor leaves the lock free. */
static int hold_still(struct workspace *workspace, struct error *error)
{
    enum {
        PATIENCE_MS = 3000,
        STEP_MS = 10
    };
    for (int waited = 0; waited < PATIENCE_MS; waited += STEP_MS) {
        if (workspace_lock(workspace, error) == 0)
            return 0;
        if (freeze(workspace))
            return 0;
        usleep(STEP_MS * 1000);
    }
    return -1;
}

static int repair(struct workspace *workspace, struct error *error)
{
    auto_changes struct changes changes = {0};
    return workspace->lock < 0 || ledger_is_settled(workspace)
               ? 0
               : ledger_read(workspace, &changes, error);
}

int command_snapshot(struct invocation *invocation)
{
    struct error error;
    const char *name = invocation->operands.items[0];
    auto_workspace struct workspace workspace = WORKSPACE_CLOSED;
    if (chosen_open(invocation, &workspace, &error) != 0 || hold_still(&workspace, &error) < 0 ||
        repair(&workspace, &error) < 0 ||
        snapshot_save(&workspace, name, invocation->options.force, thaw, &error) < 0)
        return error_report(&error);
    say("saved snapshot %s of workspace %s", name, workspace.name);
    return 0;
}

int command_restore(struct invocation *invocation)
{
    struct error error;
    const char *name = invocation->operands.items[0];
    auto_workspace struct workspace workspace = WORKSPACE_CLOSED;
    if (chosen_open(invocation, &workspace, &error) != 0 ||
        chosen_lock(invocation, &workspace, &error) < 0)
        return error_report(&error);
    auto_changes struct changes before = {0};
    ledger_read(&workspace, &before, &error);
    auto_free char *tally = changes_tally(&before);
    if (snapshot_restore(&workspace, name, &error) < 0)
        return error_report(&error);
    say("restored workspace %s to snapshot %s, in place of what it had: %s", workspace.name, name,
        tally);
    return 0;
}
