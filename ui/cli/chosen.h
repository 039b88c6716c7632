/* The workspace that a command is about: the one named with -w, or else the latest. */
#pragma once

#include "ui/cli/command.h"
#include "workspace/workspace.h"

enum {
    CHOSEN_NONE = 1
};

/* Returns CHOSEN_NONE, having said so, if no name was given and there is no workspace at all. */
int chosen_open(const struct invocation *invocation, struct workspace *workspace,
                struct error *error);
