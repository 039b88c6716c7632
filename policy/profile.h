/* OCI seccomp profiles, with Docker's `includes` and `excludes`. */
#pragma once

#include "policy/ruling.h"

#define PROFILE_RULE "security.seccomp_profile"

int profile_load(struct policy *policy, const char *path, const char *text, struct error *error);

struct ruling profile_ruling(const struct profile *profile, int64_t number, const int64_t *args);
bool profile_always_allows(const struct profile *profile, int64_t number);
bool profile_can_allow(const struct profile *profile, int64_t number);

bool profile_equal(const struct profile *a, const struct profile *b);
void profile_free(struct profile *profile);
