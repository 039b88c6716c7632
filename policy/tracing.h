/* What `trace`'s options ask for, as the tracer and the printer both need it. */
#pragma once

#include "policy/policy.h"

struct tracing {
    struct syscall_set chosen; /* not `is_given` if all are */
    bool chooses_unknown;
    size_t string_limit;
};

int tracing_read(struct tracing *tracing, const struct options *options, struct error *error);

static inline bool tracing_chooses(const struct tracing *tracing, int64_t number)
{
    return !tracing->chosen.is_given ||
           (syscall_describe(number)->name ? tracing->chosen.has[number]
                                           : tracing->chooses_unknown);
}
