/* Remembers what descriptors lead to, since a readlink costs a quarter of a traced call. It is only
 * right for a lane that tells it of every call. */
#pragma once

#include "shm/record.h"

enum {
    TARGETS_DESCRIPTORS = 64,
    TARGETS_PROCESSES = 4,
    TARGETS_PATH_LIMIT = 240, /* a longer one is looked up each time */
};

struct target {
    pid_t pid; /* 0 if it is free */
    int fd;
    unsigned generation;
    unsigned size;
    char path[TARGETS_PATH_LIMIT];
};

/* All zero is empty. Pids are the host's, and AT_FDCWD stands for the working directory. */
struct targets {
    struct target entries[TARGETS_DESCRIPTORS][TARGETS_PROCESSES];
};

/* Empty if it is not known. */
struct bytes targets_find(struct targets *targets, pid_t pid, int fd);
void targets_remember(struct targets *targets, pid_t pid, int fd, struct bytes path);

/* Forgets what this call may have made wrong. */
void targets_on_call(struct targets *targets, const struct record_syscall *call);
void targets_forget_process(struct targets *targets, pid_t pid);
