#include "workspace/undos.h"

#include <ctype.h>
#include <fcntl.h>
#include <inttypes.h>

#include "base/file.h"
#include "base/memory.h"

#define UNDOS_FILE "undos" /* a line for each: when it began and ended */
#define LINE_FORMAT "%" PRId64 " %" PRId64 "\n"

enum {
    UNDOS_KEPT = 100,
    LINE_LIMIT = 48,
};

void undos_read(int journal, struct undos *undos)
{
    char text[UNDOS_KEPT * LINE_LIMIT];
    file_read_start(journal, UNDOS_FILE, text, sizeof text);
    for (char *at = text; strchr(at, '\n') && isdigit((unsigned char)*at); at++) {
        struct period *period = array_push(undos);
        period->start = strtoll(at, &at, 10);
        period->end = strtoll(at, &at, 10);
    }
}

void undos_add(int journal, struct period period)
{
    auto_undos struct undos earlier = {0};
    undos_read(journal, &earlier);
    auto_close int fd = openat(journal, UNDOS_FILE, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0600);
    dprintf(fd, LINE_FORMAT, period.start, period.end);
    for (size_t i = 0; i < earlier.count && i + 1 < UNDOS_KEPT; i++)
        dprintf(fd, LINE_FORMAT, earlier.items[i].start, earlier.items[i].end);
}

bool undos_explain(const struct undos *undos, int64_t ctime)
{
    for (size_t i = 0; i < undos->count; i++)
        if (ctime >= undos->items[i].start && ctime <= undos->items[i].end)
            return true;
    return false;
}

void undos_free(struct undos *undos)
{
    free(undos->items);
    *undos = (struct undos){0};
}
