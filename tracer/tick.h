/* The signal that interrupts a lane's wait, so that it looks up. */
#pragma once

#include <signal.h>
#include <stdbool.h>
#include <time.h>

#define SIGNAL_TICK (SIGRTMAX - 2)

/* These are for the lane's own thread. */
void tick_listen(void);
bool tick_create_timer(timer_t *timer);

/* Whether one has come since the last call. */
bool tick_has_come(void);
