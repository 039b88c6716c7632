/* Finds the change set by walking the upper layer beside the real files. */
#pragma once

#include "workspace/change.h"
#include "workspace/workspace.h"

/* Call this while the process has one thread: it needs identity_own_files(). */
int scan_changes(const struct workspace *workspace, struct changes *changes, struct error *error);
