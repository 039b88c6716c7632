/* The journal of commits. Each entry is a directory that holds a commit's transaction, and below it
 * the transaction that undoes it. Only the latest can be unfinished. */
#pragma once

#include "workspace/transaction.h"
#include "workspace/workspace.h"

#define JOURNAL_DIRECTORY ".commits" /* among the workspaces, and so hidden with them */

#define JOURNAL_PLAN "plan"
#define JOURNAL_UNDO "undo"
#define JOURNAL_WHOLE "whole"         /* the commit leaves nothing in its workspace */
#define JOURNAL_APPLIED "applied"     /* the real files are done; the workspace may not be */
#define JOURNAL_ABANDONED "abandoned" /* the commit was cut short, and can only be undone */

struct journal {
    const struct store *store;
    char *path;
    int directory;          /* locked while it is open for writing */
    struct strings entries; /* "NUMBER-WORKSPACE", the oldest first */
    struct undos undos;
};

#define JOURNAL_CLOSED ((struct journal){.directory = -1})
#define auto_journal CLEANUP(journal_close)

enum journal_state {
    JOURNAL_EMPTY,
    JOURNAL_AT_REST,
    JOURNAL_COMMITTING,
    JOURNAL_UNDOING,
};

/* With `for_writing`, it fails if another commit or undo is going. */
int journal_open(struct journal *journal, const struct store *store, bool for_writing,
                 struct error *error);

/* These are about the latest entry. */
enum journal_state journal_state(const struct journal *journal);
const char *journal_workspace(const struct journal *journal);
int journal_open_latest(const struct journal *journal);

/* Opens the latest entry's commit or undo, with its plan. -ENOENT if it has none. */
int journal_load(const struct journal *journal, bool undo, struct transaction *transaction,
                 struct error *error);

/* Adds an entry for a transaction, whose plan it stores. */
int journal_add(struct journal *journal, const struct workspace *workspace, bool whole,
                struct transaction *transaction, struct error *error);

/* Stores the plan that undoes a transaction, which finishes the entry. */
int journal_finish(struct journal *journal, struct transaction *transaction, struct error *error);

int journal_remove_latest(struct journal *journal, struct error *error);

/* Fails if an interrupted commit or undo still needs this workspace as it is. */
int journal_check_workspace(const struct store *store, const char *name, struct error *error);

void journal_close(struct journal *journal);
