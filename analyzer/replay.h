/* Judges a recording again, under the policy that it holds and the files that --config names. */
#pragma once

#include "policy/options.h"

/* Returns the exit status. */
int replay_run(const struct options *options);
