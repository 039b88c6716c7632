/* Starts one of our programs for the dashboard, in a session of its own. */
#pragma once

#include <sys/ioctl.h>

#include "base/error.h"
#include "base/strings.h"

enum {
    LAUNCH_VIEWER_FD = 3
};

struct launch {
    struct strings argv, variables;
    bool on_terminal; /* and with a channel as LAUNCH_VIEWER_FD; or else on a pipe */
    struct winsize size;
    bool may_outlive_us;

    /* Once it has started: our ends. */
    pid_t pid;
    int output, viewer;
};

#define LAUNCH_NONE ((struct launch){.output = -1, .viewer = -1})
#define auto_launch CLEANUP(launch_close)

/* Adds our variables, but for those in a list of words. */
void launch_inherit_except(struct strings *variables, const char *names);

int launch_start(struct launch *launch, struct error *error);
void launch_close(struct launch *launch);

/* Waits for any child, and gives its status as a shell does. */
int launch_wait(pid_t pid);
