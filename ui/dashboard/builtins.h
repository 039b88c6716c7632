/* What a line typed at the prompt does. */
#pragma once

#include "ui/dashboard/dashboard.h"

/* Takes a line. It waits its turn if it has to. */
void builtins_take_line(struct dashboard *dashboard, const char *line);

/* Starts the lines whose turn has come. */
void builtins_serve(struct dashboard *dashboard);

void builtins_list_names(struct strings *names);
