/* The loaders for the two short formats. Each lays a file's text on top of the policy, and an error
 * names the file and the line. */
#pragma once

#include "policy/policy.h"

/* One syscall a line. */
int load_txt(struct policy *policy, const char *path, const char *text, struct error *error);

/* Privileges, in libconfig's syntax. */
int load_cfg(struct policy *policy, const char *path, const char *text, struct error *error);
