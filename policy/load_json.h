/* The loader for shadow_policy.json. */
#pragma once

#include "policy/policy.h"

/* Lays a file's text on top of the policy. An error names the file and the line. */
int load_json(struct policy *policy, const char *path, const char *text, struct error *error);
