/* The sandbox's pid 1. It builds the filesystem, starts the program, reaps orphans and does job
 * control for the tracer. When it exits, the kernel ends every process in the sandbox. */
#pragma once

#include "tracer/sandbox/blueprint.h"

enum channel_use {
    CHANNEL_CONTROL,
    CHANNEL_PROGRAM, /* for the first process */
    CHANNEL_LANE,    /* for requests that the lane waits on */
    CHANNEL_POLICY,
    CHANNEL_COUNT,
};

_Noreturn void init_main(struct blueprint *blueprint, const int channels[CHANNEL_COUNT]);
