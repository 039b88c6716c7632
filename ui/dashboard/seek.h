/* Playing, pausing and seeking in a replay. The analyzer shows the run as it was at any time asked
 * for.
 */
#pragma once

#include "ui/dashboard/dashboard.h"

bool seek_take_key(struct dashboard *dashboard, struct key_press press);

/* Moves on, if it is playing. */
void seek_serve(struct dashboard *dashboard);
