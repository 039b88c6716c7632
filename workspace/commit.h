/* Commits a workspace's changes, and takes a commit back. All of these need the journal open for
 * writing, and fail without a message if the transaction has problems. */
#pragma once

#include "workspace/journal.h"

#define TRANSACTION_CLOSED ((struct transaction){-1, CURSOR_CLOSED})
#define auto_transaction CLEANUP(transaction_free)

/* Takes over a change set after selection_make_plan(), and checks it. Nothing is written. Returns
 * whether the commit would leave nothing in the workspace. */
bool commit_plan(const struct workspace *workspace, struct changes *changes,
                 struct transaction *transaction);

/* Carries out what commit_plan() has found no problem with. The workspace must be locked. */
int commit_apply(struct journal *journal, struct workspace *workspace, bool whole,
                 struct transaction *transaction, struct error *error);

/* Drops a commit or an undo that was killed before any real file had changed. Returns 1 if there
 * was one. */
int commit_drop_unbegun(struct journal *journal, struct error *error);

/* Finishes the commit that was interrupted. */
int commit_resume(struct journal *journal, struct transaction *transaction, struct error *error);

/* Takes back the latest commit, finished or not. `*name` is the workspace that has its changes now.
 */
int commit_undo(struct journal *journal, struct transaction *transaction, char **name,
                struct error *error);
