/* Shows socket addresses. */
#pragma once

#include "ui/decode/emitter.h"

void addresses_show(struct emitter *emitter, struct bytes address);
