/* The program's first process, from its fork by init to the exec of the command. */
#pragma once

#include "tracer/sandbox/blueprint.h"

_Noreturn void program_main(const struct blueprint *blueprint, int channel, int terminal);
