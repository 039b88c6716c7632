/* What only `trace` and the dashboard need to be told: threads, signals, and calls that block. */
#pragma once

#include <time.h>

#include "tracer/arguments.h"
#include "tracer/task.h"

struct details {
    bool are_wanted;
    struct arguments arguments;
    timer_t timer;
    int64_t next_look;
};

struct lane;

/* On the lane's thread. These do nothing unless details are wanted. */
void details_open(struct lane *lane);
void details_close(struct lane *lane);

void details_on_entry(struct lane *lane, struct task *task);
void details_on_exit(struct lane *lane, struct task *task);
void details_on_thread(struct lane *lane, const struct task *task, bool has_ended, int status);
void details_on_signal(struct lane *lane, const struct task *task, int signal, bool has_stopped);

/* Announces the calls that have been blocking for a while. */
void details_look_for_blocked(struct lane *lane);
