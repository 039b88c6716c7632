/* The frame around every view: the tabs and the threat level, the prompt, and the line of keys. */
#pragma once

#include "ui/dashboard/dashboard.h"

/* Gives the console and its program the size that they have on the screen. */
void screen_fit_console(struct dashboard *dashboard);

void screen_draw(struct dashboard *dashboard);

/* The view whose tab is at this column, or VIEW_LIMIT. */
enum view screen_tab_at(int column);
