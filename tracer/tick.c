#include "tracer/tick.h"

#include <unistd.h>

#include "base/clock.h"

static __thread volatile sig_atomic_t has_come[TICK_ALARM + 1];

static void note_tick(int signal)
{
    has_come[signal == TICK_SIGNAL(TICK_ALARM)] = true;
}

void tick_listen(void)
{
    sigset_t ticks;
    sigemptyset(&ticks);
    for (enum tick tick = TICK_CLOCK; tick <= TICK_ALARM; tick++) {
        sigaddset(&ticks, TICK_SIGNAL(tick));
        sigaction(TICK_SIGNAL(tick), &(struct sigaction){.sa_handler = note_tick}, NULL);
    }
    pthread_sigmask(SIG_UNBLOCK, &ticks, NULL);
}

bool tick_create_timer(timer_t *timer, enum tick tick)
{
    struct sigevent event = {.sigev_notify = SIGEV_THREAD_ID, .sigev_signo = TICK_SIGNAL(tick)};
    event._sigev_un._tid = gettid();
    return timer_create(CLOCK_MONOTONIC, &event, timer) == 0;
}

bool tick_has_come(enum tick tick)
{
    bool had_come = has_come[tick];
    if (had_come)
        has_come[tick] = false;
    return had_come;
}

void tick_set(timer_t timer, int64_t delay, int64_t period)
{
    struct itimerspec times = {clock_to_timespec(period), clock_to_timespec(delay)};
    timer_settime(timer, 0, &times, NULL);
}
