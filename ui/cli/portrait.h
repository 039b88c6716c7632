/* For `snapshot PID` in the dashboard: a process's maps and descriptors, beside the snapshot. */
#pragma once

#include <sys/types.h>

#include "workspace/store.h"

/* `*path` is then the snapshot's directory, and the caller's to free. */
int portrait_save(pid_t pid, const struct store *store, const char *workspace, const char *snapshot,
                  char **path, struct error *error);
