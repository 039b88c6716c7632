/* One thing that a program did, in the terms that rules are written in. */
#pragma once

#include "analyzer/judge/process.h"
#include "policy/rules.h"

struct fact {
    enum event event;
    int64_t time;
    int pid;                   /* or 0 */
    const struct image *image; /* or NULL */
    const char *target;
    const char *detail; /* or NULL */
    uint64_t tags;
};

/* Such as "/home/me/.ssh/id_rsa (SSH keys), by cat", as a new string. */
char *fact_describe(const struct fact *fact);

bool fact_meets(const struct fact *fact, const struct conditions *conditions, const char *home);
