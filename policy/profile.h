/* What an OCI seccomp profile says about a syscall. */
#pragma once

#include "policy/ruling.h"

#define PROFILE_RULE "security.seccomp_profile"

struct ruling profile_ruling(const struct profile *profile, int64_t number, const int64_t *args);
bool profile_always_allows(const struct profile *profile, int64_t number);
bool profile_can_allow(const struct profile *profile, int64_t number);

bool profile_equal(const struct profile *a, const struct profile *b);
void profile_free(struct profile *profile);
