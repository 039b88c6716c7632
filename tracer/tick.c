#include "tracer/tick.h"

#include <unistd.h>

static __thread volatile sig_atomic_t has_come;

static void note_tick(int signal)
{
    (void)signal;
    has_come = true;
}

void tick_listen(void)
{
    sigset_t tick;
    sigemptyset(&tick);
    sigaddset(&tick, SIGNAL_TICK);
    sigaction(SIGNAL_TICK, &(struct sigaction){.sa_handler = note_tick}, NULL);
    pthread_sigmask(SIG_UNBLOCK, &tick, NULL);
}

bool tick_create_timer(timer_t *timer)
{
    struct sigevent event = {.sigev_notify = SIGEV_THREAD_ID, .sigev_signo = SIGNAL_TICK};
    event._sigev_un._tid = gettid();
    return timer_create(CLOCK_MONOTONIC, &event, timer) == 0;
}

bool tick_has_come(void)
{
    bool had_come = has_come;
    if (had_come)
        has_come = false;
    return had_come;
}
