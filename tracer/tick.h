/* The signals that interrupt a thread's wait, so that it looks up. A lane's come from a periodic
 * timer, so that one that arrives just before the wait begins is not the last. */
#pragma once

#include <signal.h>
#include <stdbool.h>
#include <stdint.h>
#include <time.h>

enum tick {
    TICK_CLOCK, /* time has passed */
    TICK_ALARM, /* another thread has left work */
};

#define TICK_SIGNAL(tick) (SIGRTMAX - 2 - (int)(tick))

/* These are for the thread that is to be interrupted. */
void tick_listen(void);
bool tick_create_timer(timer_t *timer, enum tick tick);

/* Whether one has come since the last call. */
bool tick_has_come(enum tick tick);

/* A delay of 0 stops the timer. */
void tick_set(timer_t timer, int64_t delay, int64_t period);
