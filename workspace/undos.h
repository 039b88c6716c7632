/* When the latest undos ran. Putting a file back moves its ctime, and so does dropping the backup
 * that is a link to it. Neither is an edit that a commit has to stop for. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "base/cleanup.h"

/* In nanoseconds since 1970, the latest first. */
struct undos {
    struct period {
        int64_t start, end;
    } * items;
    size_t count;
};

#define auto_undos CLEANUP(undos_free)

/* These take the journal's directory. An undo that is not remembered costs only a false conflict,
 * so neither fails. */
void undos_read(int journal, struct undos *undos);
void undos_add(int journal, struct period period);

bool undos_explain(const struct undos *undos, int64_t ctime);

void undos_free(struct undos *undos);
