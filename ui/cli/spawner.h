/* Does for shadow-ui what that cannot do itself. shadow-ui reads hostile bytes, so it is not
 * believed: it chooses a row and operands, and never a program, a policy or a workspace. */
#pragma once

#include "ui/invocation.h"

struct spawner {
    const struct invocation *invocation;
    const char *recording; /* or NULL */
    char *workspace;       /* NULL in a replay */
    bool has_run, has_workspace, has_committed;
};

/* Answers one request. Returns false once the dashboard has hung up. */
bool spawner_serve(struct spawner *spawner, int channel);

/* Discards the session's workspace, and says nothing. */
void spawner_discard(struct spawner *spawner);
