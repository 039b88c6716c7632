#include "ui/trace/counts.h"

#include <inttypes.h>
#include <sys/param.h>

#include "base/memory.h"

#define RULE "------ ----------- ----------- --------- --------- ----------------\n"

void counts_add(struct counts *counts, const struct record_syscall *call)
{
    const char *name = call->flags & SYSCALL_FOREIGN ? NULL : syscall_describe(call->number)->name;
    struct count *row = &counts->rows[name ? call->number : SYSCALL_LIMIT];
    row->name = name ? name : "unknown";
    row->calls++;
    row->errors += record_has_failed(call);
    row->microseconds += call->flags & SYSCALL_UNFINISHED ? 0 : call->duration;
}

static int compare_rows(const void *a, const void *b)
{
    const struct count *x = a, *y = b;
    if (x->microseconds != y->microseconds)
        return x->microseconds < y->microseconds ? 1 : -1;
    return (x->calls < y->calls) - (x->calls > y->calls);
}

static void print_row(const struct count *row, const struct count *total, bool as_json,
                      struct buffer *out)
{
    double seconds = (double)row->microseconds / 1e6;
    auto_free char *line =
        as_json
            ? text_format("{\"syscall\":\"%s\",\"calls\":%" PRIu64 ",\"errors\":%" PRIu64
                          ",\"seconds\":%.6f}\n",
                          row->name, row->calls, row->errors, seconds)
            : text_format("%6.2f %11.6f %11" PRIu64 " %9" PRIu64 " %9.0" PRIu64 " %s\n",
                          100.0 * (double)row->microseconds / (double)MAX(total->microseconds, 1),
                          seconds, row->microseconds / MAX(row->calls, 1), row->calls, row->errors,
                          row->name);
    buffer_add(out, bytes_of(line));
}

void counts_print(struct counts *counts, bool as_json, struct buffer *out)
{
    struct count total = {"total"}, *rows = counts->rows;
    size_t count = 0;
    qsort(rows, COUNT_OF(counts->rows), sizeof *rows, compare_rows);
    for (; count < COUNT_OF(counts->rows) && rows[count].calls; count++) {
        total.calls += rows[count].calls;
        total.errors += rows[count].errors;
        total.microseconds += rows[count].microseconds;
    }
    if (!as_json)
        buffer_add(out,
                   bytes_of("% time     seconds  usecs/call     calls    errors syscall\n" RULE));
    for (size_t i = 0; i < count; i++)
        print_row(&rows[i], &total, as_json, out);
    if (!as_json) {
        buffer_add(out, bytes_of(RULE));
        print_row(&total, &total, false, out);
    }
}
