/* User namespaces, and who is who inside them. */
#pragma once

#include <stdbool.h>
#include <sys/stat.h>
#include <sys/types.h>

#include "base/error.h"

/* Whether this process was started by root. It stays true to that after identity_own_files(). */
bool identity_is_root(void);

/* The mode for a file of ours that stands in for this one. Its owner's bits grant only what we may
 * do to the original; otherwise a stand-in for /etc would be writable. */
mode_t identity_narrow_mode(int directory, const char *path, const struct stat *status);

/* Writes the id maps of a child in a new user namespace, so that it keeps our ids. Root's child
 * gets every id that we have. Returns -errno on failure. */
int identity_map_child(pid_t child);

/* Gives an ordinary user's process full access to that user's own files, whatever their modes, by
 * moving it to a user namespace. A program can leave a directory of mode 0 in a workspace. The
 * process must have one thread. Where namespaces are off, access stays as it was. */
void identity_own_files(void);
