/* The last syscalls, kept as they came and decoded only when they are looked at. Each has a number
 * that it keeps. */
#pragma once

#include "shm/record.h"

struct history {
    struct remembered {
        char *packed;
        uint32_t size;
        uint32_t judged; /* the filter that `passes` is about */
        bool passes;
        bool is_routine; /* it only reads a library or a locale, as every program does */
    } * items;           /* a circle */
    size_t limit;
    uint64_t first, end;
    size_t bytes;
    char *filter; /* or NULL */
    uint32_t filter_number;
};

void history_open(struct history *history, size_t limit);
void history_add(struct history *history, const struct record_syscall *call, const void *packed,
                 size_t size);
void history_clear(struct history *history);
void history_set_filter(struct history *history, const char *text);

/* A call as one line, with its pid; and its level. */
char *history_line(const struct history *history, uint64_t number, enum level *level);
char *history_detail(const struct history *history, uint64_t number);

/* Moves `*number` by a step of 1 or -1 to the next call that passes the filter. Fails at either
 * end, and also once `deadline` has passed, having remembered how far it came. */
bool history_step(struct history *history, uint64_t *number, int step, int64_t deadline);

/* Moves `*number` back to the next call that is not routine, whatever the filter. */
bool history_step_past_routine(const struct history *history, uint64_t *number);
