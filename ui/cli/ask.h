/* `commit -i`: asks about each change. */
#pragma once

#include "ui/invocation.h"
#include "workspace/change.h"
#include "workspace/workspace.h"

/* Of the chosen changes, leaves chosen only those that the user says yes to. */
void ask_about_changes(const struct invocation *invocation, const struct workspace *workspace,
                       struct changes *changes);
