/* What a syscall means for the model. */
#pragma once

#include "analyzer/judge/model.h"

void calls_apply(struct model *model, const struct record *record);
