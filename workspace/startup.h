/* Start-up files and hooks: the files that make something run later, unasked. */
#pragma once

#include "workspace/change.h"

#define STARTUP_GRANTS_ACCESS "grants access"

/* What kind of start-up file a change writes, such as "shell start-up file", or NULL. `home` may be
 * NULL. */
const char *startup_kind(const struct change *change, const char *home);
