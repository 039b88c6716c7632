/* The kinds of one call's arguments and result. They are those of its row in the syscall table,
 * except where they depend on another argument, as with ioctl's command or open's O_CREAT. */
#pragma once

#include "shm/record.h"

struct signature {
    uint8_t args[SYSCALL_ARGS]; /* a register that is not in use is ARG_NONE, even between others */
    uint8_t result;
    const char *command; /* its name, if the call has one and it is known */
    const char *prefix;  /* of the names of this call's commands */
};

struct signature signature_of(const struct record_syscall *call);
