/* The file that `learn` is to write: its format, and what it holds already. */
#pragma once

#include "policy/policy.h"

struct learning {
    const char *path;
    enum policy_format format;
    struct policy *old; /* NULL if the file is new or empty */
    char *old_text;
};

int learning_open(struct learning *learning, const struct options *options, struct error *error);
void learning_close(struct learning *learning);
