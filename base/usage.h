/* What one process has used, from its stat file in /proc. */
#pragma once

#include <stdint.h>

struct usage {
    int64_t cpu_time; /* its own and its reaped children's, in nanoseconds */
    int64_t resident_bytes;
};

/* All zero if the process is gone. */
struct usage usage_read(int directory, const char *path);
