/* Prints a change as git does, in the form that patch(1) takes. */
#pragma once

#include "workspace/change.h"
#include "workspace/cursor.h"

struct patcher {
    FILE *stream;
    bool for_terminal; /* escape what is in the files; patch needs it as it is */
    bool coloured;
    struct cursor stored, host;
};

/* A line that patch skips. */
void patch_comment(const struct patcher *patcher, const char *text);

/* Returns -errno if a file cannot be read. */
int patch_print(struct patcher *patcher, const struct change *change);
