/* Shows what poll and select wait for, and what they found. */
#pragma once

#include "ui/decode/walk.h"

/* These show the argument in hand. */
void readiness_show_pollfds(struct walk *walk);
void readiness_show_fd_set(struct walk *walk);

/* The descriptors that are ready, and the time that was left. */
void readiness_show_outcome(struct walk *walk);
