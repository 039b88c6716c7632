/* The patterns of behaviour rules. `*` is the only wildcard, so a match takes linear time on any
 * text that a program can make up. */
#pragma once

#include <stdbool.h>

#include "base/strings.h"

bool pattern_matches(const char *pattern, const char *text);

/* A pattern that starts with ~ stands for one that starts with `home`, which may be NULL. */
bool patterns_match(const struct strings *patterns, const char *home, const char *text);
