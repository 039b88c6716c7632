/* Has shadow-analyzer, which has libyara, try a policy's own YARA rules. */
#pragma once

#include "policy/policy.h"

/* Returns false if they do not compile, and then that has been said. */
bool signatures_check(const struct policy *policy);
