/* Where programs keep their secrets. */
#pragma once

#include <stddef.h>

struct secret_place {
    /* Starts with "~/" for every home, with "$NAME" for a variable's value, or with "/" for a glob
     * pattern. */
    const char *pattern;
    const char *purpose;
    const char *owners; /* the programs that read it as a matter of course */
};

extern const struct secret_place secret_places[];
extern const size_t secret_place_count;
