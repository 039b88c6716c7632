/* Holds every task still while `shadow-os snapshot` copies the workspace. That command connects to
 * a socket in the workspace; we answer when nothing runs any more, and go on when it hangs up. */
#pragma once

#include <pthread.h>

#include "tracer/task.h"
#include "workspace/workspace.h"

struct freezer {
    int listener;
    pthread_t lane;
    _Atomic bool is_wanted;
};

int freezer_open(struct freezer *freezer, const struct workspace *workspace, struct error *error);

/* On the thread that has seen the listener become readable. */
void freezer_ask(struct freezer *freezer);

/* On the lane, if `is_wanted`. The stops that this causes are for the lane to handle afterwards. */
void freezer_hold(struct freezer *freezer, struct tasks *tasks);
