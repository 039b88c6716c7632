/* The seccomp filter. It lets the quiet calls through and stops the task at every other, unknown
 * numbers and other architectures included. With no tracer, such a call fails. */
#pragma once

#include "tracer/sandbox/blueprint.h"

/* In the tracer: compiles the filter into a memory file, and returns its descriptor. `trapped` gets
 * the calls that cannot run without a stop. */
int filter_compile(const struct policy *policy, const struct blueprint *blueprint,
                   int64_t parking_mark, struct syscall_set *trapped, struct error *error);

/* Without the sandbox, for the calls that `trace -e` names. */
int filter_compile_chosen(const struct tracing *tracing, struct error *error);

/* In the first process. */
int filter_install(int compiled, struct error *error);
