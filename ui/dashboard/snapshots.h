/* The `snapshot` built-in. */
#pragma once

#include "ui/dashboard/dashboard.h"

/* `word` is a name, a pid as the dashboard shows it, or NULL. */
void snapshots_save(struct dashboard *dashboard, const char *word);
