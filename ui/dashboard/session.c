#include "ui/dashboard/session.h"

#include <sys/socket.h>

#include "base/memory.h"
#include "policy/keys.h"
#include "ui/dashboard/jobs.h"
#include "workspace/workspace.h"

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
    describe_policy(dashboard);
    dashboard->is_first_job = dashboard->invocation.operands.count;
    dashboard->workspace = options->workspace;
    return options->watching ? join_run(dashboard, error) : 0;
}

void session_serve(struct dashboard *dashboard)
{
    static bool has_replayed;
    const struct options *options = &dashboard->invocation.options;
    if ((options->replaying || options->replay) && !has_replayed)
        jobs_replay(dashboard);
    has_replayed = true;
    /* As history, it is wanted only as it ended. */
    if (options->replay && dashboard->job.pid && dashboard->job_kind == JOB_REPLAY &&
        dashboard->feed.length)
        jobs_end(dashboard);
    if (dashboard->is_first_job && !dashboard->job.pid && !dashboard->has_run &&
        !dashboard->is_leaving)
        jobs_run(dashboard, "run", &dashboard->invocation.operands);
}

void session_finish(const struct dashboard *dashboard)
{
    const struct invocation *invocation = &dashboard->invocation;
    if (invocation->operands.count || (invocation->options.replaying && dashboard->status))
        console_print(&dashboard->console, stdout);
}
