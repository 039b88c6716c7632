/* What one process has used, from its stat file in /proc. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

struct usage {
    int64_t cpu_time; /* its own and its reaped children's, in nanoseconds */
    int64_t own_cpu_time;
    int64_t resident_bytes;
    bool has_exited; /* with all its threads */
};

/* All zero if the process is gone. */
struct usage usage_read(int directory, const char *path);
