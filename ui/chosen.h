/* The workspace that a command is about: the one named with -w, or else the latest. */
#pragma once

#include "ui/invocation.h"
#include "workspace/change.h"
#include "workspace/workspace.h"

enum {
    CHOSEN_NONE = 1
};

/* Returns CHOSEN_NONE if no name was given and there is no workspace at all. */
int chosen_open(const struct invocation *invocation, struct workspace *workspace,
                struct error *error);

/* Locks it to be altered. Fails if it is in use, or in the middle of a commit. */
int chosen_lock(const struct invocation *invocation, struct workspace *workspace,
                struct error *error);

/* Opens it likewise, and reads the changes at the paths that the user named. */
int chosen_read(const struct invocation *invocation, struct workspace *workspace,
                struct changes *changes, struct error *error);

/* The largest new or deleted tree that is still listed entry by entry. */
size_t chosen_fold_above(const struct invocation *invocation);

void chosen_warn_incomplete(const struct workspace *workspace);
