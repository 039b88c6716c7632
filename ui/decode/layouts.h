/* The structures that are shown member by member, whatever their values. */
#pragma once

#include "shm/syscalls.h"

struct member {
    const char *name;
    uint8_t offset, size;
    uint8_t kind; /* ARG_NONE stands for members that are left out */
};

/* Each ends in a member with no name. */
extern const struct member *const layouts[ARG_KIND_LIMIT];
