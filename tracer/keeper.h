/* The tracer's thread that keeps the policy: it watches the policy's files, compiles and publishes
 * a new one, and looks after the limits. The lane never waits for it. */
#pragma once

#include <pthread.h>

#include "tracer/crew.h"
#include "tracer/monitor.h"

struct keeper {
    struct crew *crew;
    const struct options *options;

    const struct policy *policy; /* only this thread replaces it, so it needs no read section */
    struct monitor monitor;
    struct strings files; /* each under its given name and its real one */
    bool has_file;
    int changes;  /* an inotify descriptor, or -1 */
    int requests; /* an eventfd */
    _Atomic bool is_finishing;
    pthread_t thread;
    bool running;
};

/* Fill in the first three members, and leave the rest zero. */
int keeper_start(struct keeper *keeper, struct error *error);

/* For SIGHUP. Returns false if the policy comes from no file. */
bool keeper_ask_reload(struct keeper *keeper);

/* Call once the sandbox is gone. Its descriptors stay open, since a signal may still ask for a
 * reload. */
void keeper_stop(struct keeper *keeper);
