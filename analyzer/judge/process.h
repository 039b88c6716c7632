/* The process tree, and the programs that each process ran. */
#pragma once

#include "shm/record.h"

/* What one exec loaded. A forked child shares its parent's until it executes its own. */
struct image {
    char *exe;
    struct strings argv;
    bool truncated;
    int pid;                      /* of the process that executed it */
    const struct image *previous; /* what that process, or its parent, ran before */
};

struct process {
    int pid;
    const struct process *parent; /* NULL below init */
    const struct image *image;    /* NULL until the first exec */
    bool exited;
    bool ended_by_us;
    int status; /* as from wait(2) */
};

struct processes {
    struct process **items; /* in the order of their births */
    size_t count;
    struct {
        struct image **items;
        size_t count;
    } images;
    struct process **by_pid; /* the latest with each pid */
    size_t pid_limit;
};

/* Never NULL: a pid that no record has introduced gets a process without a past. */
struct process *processes_get(struct processes *processes, int64_t pid);

void processes_spawn(struct processes *processes, const struct record_spawn *spawn);
const struct image *processes_exec(struct processes *processes, const struct record_exec *exec);
void processes_exit(struct processes *processes, const struct record_exit *exit);
void processes_free(struct processes *processes);

/* As a shell gives it: 128 and the signal for one that was killed. */
int process_exit_code(const struct process *process);

/* What a person would call the program: "pip" for `python3 -m pip`. */
const char *image_name(const struct image *image);
