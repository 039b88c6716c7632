/* Holds every task still while `shadow-os snapshot` copies the workspace. That command connects to
 * a socket in the workspace; we answer when nothing runs any more, and go on when it hangs up. */
#pragma once

#include "workspace/workspace.h"

struct freezer {
    int listener;
    _Atomic bool is_wanted, is_holding;
};

struct crew;
struct lane;

int freezer_open(struct freezer *freezer, const struct workspace *workspace, struct error *error);

/* On the thread that has seen the listener become readable. */
void freezer_ask(struct crew *crew);

/* On a lane that has been woken. The stops that this causes are for it to handle afterwards. */
void freezer_attend(struct lane *lane);
