/* A seccomp profile, compiled: for each syscall, clauses that give an outcome if all their
 * conditions hold. Only the profile's loader and profile.c look inside. */
#pragma once

#include <stddef.h>

#include "shm/syscalls.h"

/* In order of strictness. */
enum outcome {
    ALLOW,
    LOG,
    FAIL,
    TRAP,
    KILL
};

enum comparison {
    NE,
    LT,
    LE,
    EQ,
    GE,
    GT,
    MASKED_EQ
};

struct argument_test {
    int index;
    enum comparison comparison;
    uint64_t value, second_value;
};

struct clause {
    enum outcome outcome;
    int error;
    size_t count;
    struct argument_test conditions[SYSCALL_ARGS];
};

struct clauses {
    struct clause *items;
    size_t count;
};

struct profile {
    char *text;
    struct clause fallback;
    struct clauses by_number[SYSCALL_LIMIT];
};
