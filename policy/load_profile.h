/* The loader for OCI seccomp profiles, with Docker's `includes` and `excludes`. */
#pragma once

#include "policy/policy.h"

/* Gives the policy this profile, in place of any that it had. */
int load_profile(struct policy *policy, const char *path, const char *text, struct error *error);
