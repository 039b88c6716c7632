/* Turns records into `trace`'s output: strace's lines, JSON, or a table of counts. */
#pragma once

#include "base/map.h"
#include "policy/tracing.h"
#include "ui/decode/decode.h"
#include "ui/trace/counts.h"

struct printer {
    const struct options *options;
    struct tracing tracing;
    struct decode_style style;
    struct strings paths;
    int clock_detail; /* how often -t was given */
    int fd;
    bool is_terminal;
    int failure; /* the first, as -errno; nothing is written after it */

    struct buffer out;
    int64_t origin; /* the wall time from which records count */
    size_t threads;
    struct map blocked; /* the threads whose calls have been shown in part */
    int64_t open_line;  /* the one whose line has not been ended, or 0 */
    size_t column;
    struct counts counts;
};

/* Without -o it writes to `fd`. */
int printer_open(struct printer *printer, const struct options *options, int fd,
                 struct error *error);

void printer_take(struct printer *printer, const struct record *record);
void printer_flush(struct printer *printer);

/* Ends the last line, or prints the table. */
void printer_conclude(struct printer *printer);

int printer_close(struct printer *printer, struct error *error);
