#include "tracer/freezer.h"

#include <sys/socket.h>

#include "base/clock.h"
#include "tracer/lease.h"

#define PATIENCE (30 * SECOND) /* for a task that is deep in a write, say */

int freezer_open(struct freezer *freezer, const struct workspace *workspace, struct error *error)
{
    struct sockaddr_un address = workspace_socket_address(workspace, WORKSPACE_FREEZER);
    freezer->listener = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);
    if (bind(freezer->listener, (struct sockaddr *)&address, sizeof address) < 0 ||
        listen(freezer->listener, SOMAXCONN) < 0)
        return error_errno(error, "cannot make a socket in %s", workspace->path);
    return 0;
}

/* The signal can come just before the lane begins to wait. But the listener stays readable until
 * the lane has accepted, so we are called again. */
void freezer_ask(struct freezer *freezer)
{
    freezer->is_wanted = true;
    pthread_kill(freezer->lane, SIGNAL_TICK);
    usleep(1000);
}

static bool stop_all(struct tasks *tasks)
{
    tasks_interrupt(tasks);
    int64_t deadline = clock_now() + PATIENCE;
    for (struct task *task = tasks_next(tasks, NULL); task; task = tasks_next(tasks, task))
        while (!procfs_is_still(task->ids.tid))
            if (usleep(200), clock_now() > deadline)
                return false;
    return true;
}

void freezer_hold(struct freezer *freezer, struct tasks *tasks)
{
    char nothing;
    freezer->is_wanted = false;
    auto_close int client = accept4(freezer->listener, NULL, NULL, SOCK_CLOEXEC);
    if (client >= 0 && stop_all(tasks) && send(client, "", 1, MSG_NOSIGNAL) == 1)
        while (read(client, &nothing, 1) < 0 && errno == EINTR)
            continue;
}
