#include "ui/cli/progress.h"

#include <stdio.h>
#include <unistd.h>

#define FULL "########################################"

static int drawn_percent = -1;

void progress_show(size_t done, size_t total)
{
    enum {
        WIDTH = sizeof FULL - 1
    };
    static enum {
        UNKNOWN,
        TERMINAL,
        OTHER
    } sink;
    int percent = (int)(100 * done / total);
    if (sink == UNKNOWN)
        sink = isatty(STDERR_FILENO) ? TERMINAL : OTHER;
    if (sink != TERMINAL || percent == drawn_percent)
        return;
    drawn_percent = percent;
    fprintf(stderr, "\r[%-*.*s] %3d%%", WIDTH, WIDTH * percent / 100, FULL, percent);
}

void progress_finish(void)
{
    if (drawn_percent >= 0)
        fputc('\n', stderr);
    drawn_percent = -1;
}
