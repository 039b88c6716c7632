/* Allow once, allow always, or deny. `answer` is one of shm/control.h's. */
#pragma once

#include "ui/dashboard/dashboard.h"

/* For the first question that is waiting. */
void answers_give(struct dashboard *dashboard, int answer);

/* For a host that has been refused. */
void answers_allow_host(struct dashboard *dashboard, const char *entry, int answer);
