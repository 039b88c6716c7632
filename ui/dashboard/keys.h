/* Decides whom a key is for: the dashboard, a question, the program, a view or the prompt. */
#pragma once

#include "ui/dashboard/dashboard.h"

/* Handles the keys that are waiting. Returns when it has to be called again, or INT64_MAX. */
int64_t keys_serve(struct dashboard *dashboard);
