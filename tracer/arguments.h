/* For decoding: copies all that a call's arguments point to, and what its descriptors lead to, as
 * the syscall table directs. shm/blocks.h has the form in which that travels. */
#pragma once

#include "tracer/capture.h"
#include "tracer/targets.h"

/* One for each lane. Fill in the first three members, and leave the rest zero. */
struct arguments {
    struct procfs *procfs;
    size_t string_limit;
    bool sees_every_call; /* so no descriptor is closed or replaced behind its back */
    struct targets targets;
};

/* After capture_entry(), and after capture_result(). They add to `capture->memory`, which is empty
 * at the entry, and keep it within RECORD_MEMORY_LIMIT. The second also clears the registers in
 * the record that will not be shown, since they would be most of a recording. */
void arguments_copy_entry(struct arguments *arguments, struct capture *capture,
                          const struct task_ids *ids);
void arguments_copy_exit(struct arguments *arguments, struct capture *capture,
                         const struct task_ids *ids);

/* When a process has ended, has executed a program, or has gone to another lane. */
void arguments_forget(struct arguments *arguments, pid_t pid);
