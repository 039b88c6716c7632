/* The names of constants and flags, for each kind of argument that has them. */
#pragma once

#include "ui/decode/emitter.h"

/* It applies where the bits in `mask` have this value, and no name before it has taken them. */
struct name {
    uint64_t value, mask;
    const char *text;
};

struct names {
    const struct name *items; /* they end in one with no text */
    const char *prefix;       /* for a number that has no name */
    bool are_flags;
};

extern const struct names names_of_kinds[ARG_KIND_LIMIT];

/* A constant's name, or NULL. */
const char *names_find(enum syscall_arg kind, uint64_t value);

void names_show(struct emitter *emitter, enum syscall_arg kind, uint64_t value);

/* The same for flags, into a group that is open already. */
void names_add_flags(struct emitter *emitter, enum syscall_arg kind, uint64_t value);
