/* The calls that no program may make in the sandbox, whatever the policy says: they would hide it
 * from the tracer, or reach a part of the kernel that no namespace divides. The decision rests on
 * the number and the registers alone, which no other thread can change. */
#pragma once

#include "tracer/tracee.h"

struct refusal {
    int error;        /* 0 if the call may go ahead */
    const char *rule; /* NULL if the kernel merely seems too old to have the call */
};

struct refusal refusal_check(const struct syscall_entry *entry);

/* These keep their arguments in memory, where we cannot judge them. On ENOSYS, programs fall back
 * to calls that we can see. */
bool refusal_is_feigned_absence(int64_t number);
