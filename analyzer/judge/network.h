/* What a socket call means for the model. */
#pragma once

#include "analyzer/judge/model.h"

void network_apply(struct model *model, const struct record *record);

/* The call's socket address, as "192.0.2.1:80", "[::1]:80", "/path" or "@abstract"; or NULL. */
char *network_describe_address(const struct record_syscall *call);
