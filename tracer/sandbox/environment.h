/* The program's environment: the caller's, without the variables that hold secrets. */
#pragma once

#include "base/strings.h"

struct environment {
    struct strings kept;   /* as NAME=VALUE */
    struct strings hidden; /* names */
};

bool environment_is_secret(const char *name, const char *value);

/* `keep` holds names, which may have wildcards. */
bool environment_is_kept(const char *name, const struct strings *keep);
/* The variable `never`, if that is not NULL, is hidden whatever `keep` says. */
void environment_filter(struct environment *environment, char *const *variables,
                        const struct strings *keep, const char *never);

void environment_free(struct environment *environment);
