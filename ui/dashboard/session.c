#include "ui/dashboard/session.h"

#include <poll.h>
#include <sys/socket.h>

#include "base/memory.h"
#include "base/path.h"
#include "policy/keys.h"
#include "ui/dashboard/jobs.h"
#include "workspace/change_file.h"
#include "workspace/snapshot.h"

static int join_run(struct dashboard *dashboard, struct error *error)
{
    enum {
        TRIES = 100 /* it may be only just starting */
    };
    auto_workspace struct workspace workspace = WORKSPACE_CLOSED;
    if (workspace_open(&workspace, &dashboard->invocation.store, dashboard->workspace, error) < 0)
        return -1;
    struct sockaddr_un address = workspace_socket_address(&workspace, WORKSPACE_VIEW);
    auto_close int channel = socket(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0);
    for (int i = 0; connect(channel, (struct sockaddr *)&address, sizeof address) < 0;
         usleep(10000))
        if (++i == TRIES)
            return error_errno(error,
                               "cannot watch workspace %s, which has no run with an analyzer",
                               workspace.name);
    feed_connect(&dashboard->feed, take_fd(&channel));
    return 0;
}

static void describe_policy(struct dashboard *dashboard)
{
    auto_strings struct strings lines = {0};
    keys_describe(dashboard->invocation.policy, &lines);
    for (size_t i = 0; i < lines.count; i++) {
        struct row *row = array_push(&dashboard->feed.tables[TABLE_POLICY]);
        row->detail = text_copy(lines.items[i]);
        strings_add(&row->cells, "in force");
        strings_add(&row->cells, lines.items[i]);
    }
}

int session_prepare(struct dashboard *dashboard, struct error *error)
{
    const struct options *options = &dashboard->invocation.options;
    const struct strings *command = &dashboard->invocation.operands;
    const char *given = options->watching ? options->watching : options->workspace;
    describe_policy(dashboard);
    dashboard->is_first_job = command->count;
    if (options->replaying)
        return 0;
    dashboard->workspace = given
                               ? text_copy(given)
                               : workspace_new_name(&dashboard->invocation.store,
                                                    command->count ? command->items[0] : "session");
    if (workspace_check_name(dashboard->workspace, error) < 0)
        return -1;
    return options->watching ? join_run(dashboard, error) : 0;
}

void session_serve(struct dashboard *dashboard)
{
    static bool has_replayed;
    const struct options *options = &dashboard->invocation.options;
    const char *recording = options->replaying ? options->replaying : options->replay;
    if (recording && !has_replayed)
        jobs_replay(dashboard, recording);
    has_replayed = true;
    /* As history, it is wanted only as it ended. */
    if (options->replay && dashboard->job.pid && dashboard->job_kind == JOB_REPLAY &&
        dashboard->feed.length)
        jobs_end(dashboard);
    if (dashboard->is_first_job && !dashboard->job.pid && !dashboard->has_run &&
        !dashboard->is_leaving)
        jobs_run(dashboard, "run", &dashboard->invocation.operands);
}

static void ignore_output(struct dashboard *dashboard, struct query *query)
{
    (void)dashboard;
    (void)query;
}

void session_finish(struct dashboard *dashboard)
{
    const struct options *options = &dashboard->invocation.options;
    auto_workspace struct workspace workspace = WORKSPACE_CLOSED;
    auto_changes struct changes changes = {0};
    auto_strings struct strings snapshots = {0};
    if (dashboard->invocation.operands.count || (options->replaying && dashboard->status))
        console_print(&dashboard->console, stdout);
    fflush(stdout);
    if (!dashboard->has_run || workspace_open(&workspace, &dashboard->invocation.store,
                                              dashboard->workspace, &(struct error){0}) < 0)
        return;
    snapshot_list(&workspace, &snapshots);
    bool is_known = change_file_read(workspace.directory, WORKSPACE_LEDGER, &changes) == 0;
    auto_free char *tally = changes_tally(&changes);
    if (!options->remove && (!is_known || changes_count_shown(&changes) || snapshots.count)) {
        if (!options->quiet)
            say("workspace %s is kept (%s); next: shadow-os diff, shadow-os commit%s or "
                "shadow-os discard",
                workspace.name, tally, workspace.manifest.is_dangerous ? " --force" : "");
        return;
    }
    /* After a commit it stays the latest, so that a second `commit` cannot reach an older one. */
    if (options->remove || !dashboard->has_committed)
        jobs_query(dashboard, &dashboard->order, "discard", NULL, ignore_output);
    for (; dashboard->order.child.pid; jobs_serve(dashboard))
        poll(&(struct pollfd){child_descriptor(&dashboard->order.child), POLLIN}, 1, 5);
}
