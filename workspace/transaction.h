/* Applies a plan to the real files, from a tree in the form of an upper layer, and keeps what it
 * replaces in another such tree. A commit is one of these, and its undo is the same the other way.
 *
 * New files are first written beside their places, under temporary names, and synced. Until then
 * nothing real has changed. Each is then renamed into place, and removals come last. Every step
 * goes by what is on the host at the time, so a transaction that was killed is simply run again. */
#pragma once

#include "workspace/change.h"
#include "workspace/cursor.h"
#include "workspace/undos.h"

enum step {
    STEP_NONE,
    STEP_PLACE,  /* write it under a temporary name, and rename that into place */
    STEP_INSIDE, /* write it in a directory that is being placed */
    STEP_REMOVE,
    STEP_ADJUST, /* give a directory its mode, owner and attributes */
};

struct problem {
    char *text;
    bool forceable;
};

struct problems {
    struct problem *items;
    size_t count;
};

struct transaction {
    int directory; /* which holds the plan, the marks of progress, and the replaced files */
    struct cursor source;
    struct changes plan;
    char token[24]; /* makes the temporary names its own */

    bool force;
    bool resumed;
    bool undoing;       /* the replaced files are to become a workspace's changes */
    struct undos undos; /* borrowed from the journal */
    void (*progress)(size_t done, size_t total);

    enum step *steps; /* one for each entry of the plan, from transaction_check() */
    struct problems problems;
};

/* Decides each step, and notes the real files as they are now. It changes nothing. The plan can be
 * applied if that leaves no problems. */
void transaction_check(struct transaction *transaction);

/* If this fails before the first rename, all is as it was and transaction_has_begun() is false. */
int transaction_apply(struct transaction *transaction, struct error *error);

/* Whether real files may have changed; whether temporary files may exist. */
bool transaction_has_begun(int directory);
bool transaction_is_staged(int directory);

/* When the first real file may have changed, in nanoseconds since 1970. */
int64_t transaction_began_at(int directory);

/* Removes the temporary files of a transaction that was killed. */
void transaction_sweep(const struct transaction *transaction);

/* Turns the plan into the one that undoes it. */
void transaction_invert(struct transaction *transaction);

void transaction_free(struct transaction *transaction);
