/* Copies what a call's arguments point to, as the syscall table directs. It only copies: the bytes
 * can change before the kernel reads them, so they explain a call and never decide it. */
#pragma once

#include <limits.h>

#include "shm/record.h"
#include "tracer/procfs.h"
#include "tracer/tracee.h"

/* One call, from its entry until its record is sent. */
struct capture {
    struct record record;
    struct buffer memory; /* see arguments.h */
    size_t used;
    char storage[6 * PATH_MAX + 256]; /* two paths, their bases, two real paths, and the data */
};

/* Unless `verbatim`, an open that succeeds gets only its real path, and not the one it was given.
 */
void capture_entry(struct capture *capture, struct procfs *procfs, const struct task_ids *ids,
                   const struct syscall_entry *entry, bool verbatim);
/* Replaces the real path in the record. NULL leaves it. */
void capture_set_real_path(struct capture *capture, const char *path);

void capture_result(struct capture *capture, struct procfs *procfs, const struct task_ids *ids,
                    int64_t result);
