/* Finds the change set by walking the upper layer beside the real files. */
#pragma once

#include "workspace/change.h"
#include "workspace/workspace.h"

/* Every path that the layer has gets an entry, which may be CHANGE_NONE. */
int scan_changes(const struct workspace *workspace, struct changes *changes, struct error *error);
