/* Renames. Each that works is logged for the workspace. One of a directory that existed before the
 * run fails with EXDEV; then init rebuilds the directory and the call is made again, so that it is
 * still the kernel that checks it. */
#pragma once

#include "tracer/sandbox/sandbox.h"
#include "tracer/task.h"

struct renaming {
    struct sandbox *sandbox;
    struct tasks *tasks;
    struct procfs *procfs;
    FILE *log;
    _Atomic int failure; /* -errno if a rebuild is stuck half way, and the run has to end */
};

/* At the exit of a rename. Returns whether to make the call again. */
bool renaming_on_result(struct renaming *renaming, struct task *task, int64_t result);

void renaming_flush(struct renaming *renaming);
void renaming_close(struct renaming *renaming);
