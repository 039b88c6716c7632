/* The one decoder of syscalls and signals, for the printer, the JSON and the dashboard. Its text is
 * strace's. All that it writes is printable ASCII, but for the colours. Records are not trusted. */
#pragma once

#include "shm/record.h"

enum decode_targets {
    TARGETS_NONE,
    TARGETS_OF_ARGUMENTS, /* read(3</etc/passwd>, ...) */
    TARGETS_ALL,          /* also of AT_FDCWD and of results, as with `strace -y` */
};

struct decode_style {
    enum decode_targets targets;
    bool has_colour;
    size_t string_limit;
};

enum decode_part {
    PART_WHOLE,
    PART_ENTRY, /* the name, and the arguments that are known while the call blocks */
    PART_REST,  /* what follows that, with the closing parenthesis */
};

/* These append to `out`. This one returns how many columns it took. */
size_t decode_call(struct buffer *out, const struct record_syscall *call, enum decode_part part,
                   const struct decode_style *style);

/* What follows "= ", such as "-1 ENOENT (No such file or directory)" or "?". */
void decode_result(struct buffer *out, const struct record_syscall *call,
                   const struct decode_style *style);

/* "--- SIGCHLD {...} ---", and "+++ exited with 0 +++" for a status as from wait(2). */
void decode_signal(struct buffer *out, const struct record_signal *signal,
                   const struct decode_style *style);
void decode_exit(struct buffer *out, int status, const struct decode_style *style);

/* The members "syscall", "args" and "result", and those of "errno", "detail" and "truncated" that
 * apply, with commas between. */
void decode_call_as_json(struct buffer *out, const struct record_syscall *call,
                         const struct decode_style *style);

/* Whether it names one of these absolute paths, or a descriptor that leads to one. */
bool decode_touches(const struct record_syscall *call, const struct strings *paths);
