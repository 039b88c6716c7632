/* The tracer's thread for everything that is not a stop: the caller's signals, job control, the
 * time limit, and the death of the process that started us. */
#pragma once

#include <pthread.h>

#include "tracer/keeper.h"
#include "tracer/sandbox/sandbox.h"

struct control {
    struct sandbox *sandbox;
    pid_t supervisor; /* shadow-os, or 0 if the tracer is alone */
    int64_t deadline; /* or 0 */

    struct keeper *keeper;
    int analyzer; /* a channel, or -1 */

    int signals; /* a signalfd */
    int finish;  /* an eventfd */
    int supervisor_handle;
    pthread_t thread;
    bool running;
    bool sandbox_is_gone;
    _Atomic bool is_hurried; /* the caller or the time limit wants the run to end */
    bool stop_was_asked;     /* the caller suspended us, and waits to see it happen */
    bool supervisor_is_stopped;
    int64_t came_directly_at[NSIG];
};

/* Blocks the signals that the thread will read. Call it before any thread or child exists. */
void control_block_signals(sigset_t *callers_mask);

/* Fill in the first five members, and leave the rest zero. */
int control_start(struct control *control, struct error *error);
void control_stop(struct control *control);
