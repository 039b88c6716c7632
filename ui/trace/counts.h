/* The table of `trace -c`. */
#pragma once

#include "shm/record.h"

struct counts {
    struct count {
        const char *name;
        uint64_t calls, errors, microseconds;
    } rows[SYSCALL_LIMIT + 1]; /* the last is for unknown calls */
};

void counts_add(struct counts *counts, const struct record_syscall *call);

/* As strace lays it out, or as one JSON object a line. It leaves the rows out of order. */
void counts_print(struct counts *counts, bool as_json, struct buffer *out);
