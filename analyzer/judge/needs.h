/* What a run needed, for `learn`. */
#pragma once

#include "base/map.h"
#include "shm/record.h"

struct needs {
    bool is_wanted;
    struct map read, write; /* real paths; where an entry came or went, its directory */
    bool forks, opens_sockets, signals;
};

/* `paths` are the call's two, absolute, or empty. */
void needs_add_call(struct needs *needs, const struct record_syscall *call,
                    const char *const paths[2]);

void needs_free(struct needs *needs);
