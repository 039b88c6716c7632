/* Start-up files and hooks: the files that make something run later, unasked. */
#pragma once

#include "workspace/change.h"

/* What kind of start-up file a change writes, such as "shell start-up file", or NULL. `home` may be
 * NULL. */
const char *startup_kind(const struct change *change, const char *home);
const char *startup_kind_at(const char *path, const char *home);
