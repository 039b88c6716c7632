/* A workspace's change set, as it was recorded at the end of the last run. Each entry remembers the
 * real file that the program saw, so later edits to the real files are neither mistaken for the
 * program's changes nor overwritten unnoticed.
 *
 * A workspace is unsettled while its work directory exists: during a run or a command that alters
 * the upper layer, and after a crash in one. Then the ledger is out of date, and is redone.
 *
 * Call these while the process has one thread: they need identity_own_files(). */
#pragma once

#include "workspace/change.h"
#include "workspace/workspace.h"

/* Works the change set out, with the entries that are CHANGE_NONE. `restored` is what an undo has
 * just put back, with the new bases, or NULL. */
int ledger_compute(const struct workspace *workspace, const struct changes *restored,
                   struct changes *changes, struct error *error);

/* With the lock: records a change set, and settles the workspace. */
int ledger_record(const struct workspace *workspace, const struct changes *changes,
                  struct error *error);

/* With the lock: both of those. */
int ledger_settle(const struct workspace *workspace, const struct changes *restored,
                  struct error *error);

/* With the lock: call before altering the upper layer. */
int ledger_unsettle(const struct workspace *workspace, struct error *error);

bool ledger_is_settled(const struct workspace *workspace);

/* For showing a change set: marks what the real files have done since. A change that they have by
 * now becomes CHANGE_NONE, and one that they conflict with, CHANGE_RACED. */
void ledger_compare_with_host(const struct workspace *workspace, struct changes *changes);

/* The change set of a workspace in any state, with the entries that are CHANGE_NONE. It repairs
 * what a crash has left, unless another process has the lock. */
int ledger_read(struct workspace *workspace, struct changes *changes, struct error *error);
