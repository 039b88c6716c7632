/* Writes the policy that `learn` has found, or widens the one that is there. */
#pragma once

#include "analyzer/judge/model.h"
#include "policy/policy.h"

int learned_write(const struct model *model, const struct options *options, struct error *error);
