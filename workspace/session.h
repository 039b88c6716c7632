/* What happens to a workspace at the two ends of a run. */
#pragma once

#include "workspace/change.h"
#include "workspace/workspace.h"

/* Opens a workspace for a run of `command`, and locks it. It is made if need be; without a name, it
 * is a new one. */
int session_begin(struct workspace *workspace, const struct store *store, const char *name,
                  char *const *command, struct error *error);

/* Records how this run's view differs from the host: the lists of `view`, which it takes
 * over. What an earlier run recorded stays if the workspace has something at that path. */
int session_record_view(struct workspace *workspace, struct manifest *view, struct error *error);

/* Records the patterns of vfs.deny, as they are now, below a root. */
int session_record_denied(struct workspace *workspace, const struct strings *patterns,
                          const char *root, struct error *error);

/* Once the sandbox is gone: gives the change set. */
int session_collect(struct workspace *workspace, struct changes *changes, struct error *error);

enum retention {
    RETAIN_NEVER,
    RETAIN_IF_USEFUL, /* it holds something, or cannot be read */
    RETAIN_ALWAYS,
};

/* Records it, or removes the workspace; `result` is session_collect()'s. */
int session_end(struct workspace *workspace, int result, enum retention retention,
                struct changes *changes, bool *kept, struct error *error);

int session_mark_dangerous(struct workspace *workspace, struct error *error);

/* Removes the workspace if no program has ever run in it. */
void session_abandon(struct workspace *workspace);
