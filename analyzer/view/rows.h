/* The model as a dashboard shows it: the rows of its tables, and then a status. */
#pragma once

#include "analyzer/judge/model.h"
#include "base/usage.h"

/* What lasts from one picture to the next. */
struct rows {
    bool is_live;   /* so the processes can be looked up in /proc */
    int64_t length; /* of a recording */
    const struct policy *described;
    struct strings policy;
    struct map cpu_times; /* by host pid, as of the picture before */
    int64_t taken_at;
};

/* Adds packed records to `picture`. */
void rows_take_picture(struct rows *rows, const struct model *model, struct buffer *picture);
void rows_free(struct rows *rows);
