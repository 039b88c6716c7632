#include "tracer/freezer.h"

#include <sys/socket.h>

#include "base/clock.h"
#include "tracer/crew.h"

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

/* The listener stays readable until the first lane has accepted, so we are called again. */
void freezer_ask(struct crew *crew)
{
    crew->freezer.is_wanted = true;
    lane_wake(crew->lanes[0]);
    usleep(1000);
}

static bool are_lanes(const struct crew *crew, bool frozen)
{
    for (unsigned i = 1; i < crew->lane_count; i++)
        if (crew->lanes[i]->is_ready && crew->lanes[i]->is_frozen != frozen)
            return false;
    return true;
}

static bool is_all_still(struct crew *crew)
{
    if (!are_lanes(crew, true))
        return false;
    HOLD(&crew->tasks.lock);
    TASKS_FOREACH(task, &crew->tasks, NULL)
        if (!task->moving.is_parked && !procfs_is_still(task->ids.tid))
            return false;
    renaming_flush(&crew->renaming);
    return true;
}

static void hold_for(struct lane *lane, int client)
{
    char nothing;
    int64_t deadline = clock_now() + PATIENCE;
    crew_wake(lane->crew);
    tasks_interrupt(&lane->crew->tasks, lane);
    while (!is_all_still(lane->crew))
        if (usleep(200), clock_now() > deadline)
            return;
    if (send(client, "", 1, MSG_NOSIGNAL) == 1)
        while (read(client, &nothing, 1) < 0 && errno == EINTR)
            continue;
}

static void lead(struct lane *lane)
{
    struct freezer *freezer = &lane->crew->freezer;
    freezer->is_wanted = false;
    auto_close int client = accept4(freezer->listener, NULL, NULL, SOCK_CLOEXEC);
    if (client < 0)
        return;
    freezer->is_holding = true;
    hold_for(lane, client);
    freezer->is_holding = false;
    while (!are_lanes(lane->crew, false))
        usleep(200);
}

void freezer_attend(struct lane *lane)
{
    struct crew *crew = lane->crew;
    if (lane == crew->lanes[0] && crew->freezer.is_wanted)
        lead(lane);
    if (!crew->freezer.is_holding)
        return;
    tasks_interrupt(&crew->tasks, lane);
    lane->is_frozen = true;
    while (crew->freezer.is_holding)
        usleep(1000);
    lane->is_frozen = false;
}
