/* Tracing without the sandbox: a command under --no-sandbox, or a process that is running already.
 */
#pragma once

#include "tracer/run.h"

/* Sets the run's outcome, and returns the exit status. That comes with an error unless the run
 * ended as it should. */
int bare_trace(struct run *run, struct events *events, const struct policy *policy,
               struct error *error);
