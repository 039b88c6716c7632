/* The sandbox's pid 1. It builds the filesystem, starts the program, reaps orphans and does job
 * control for the tracer. When it exits, the kernel ends every process in the sandbox. */
#pragma once

#include "tracer/sandbox/blueprint.h"

_Noreturn void init_main(struct blueprint *blueprint, int channel, int program_channel);
