/* What the dashboard was opened for, and what it leaves behind. */
#pragma once

#include "ui/dashboard/dashboard.h"

/* Before the screen is taken: notes the policy, and for `watch`, joins the run. */
int session_prepare(struct dashboard *dashboard, struct error *error);

/* Starts the replay and then the command, if there are any, each when its time has come. */
void session_serve(struct dashboard *dashboard);

/* Once the screen is given back. */
void session_finish(const struct dashboard *dashboard);
