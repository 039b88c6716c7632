/* Shows signals, sets of them, and what the kernel tells about one. */
#pragma once

#include "ui/decode/emitter.h"

void signals_show_number(struct emitter *emitter, uint64_t number);
void signals_show_set(struct emitter *emitter, uint64_t set);

/* From the start of a siginfo_t, of any length. */
void signals_show_info(struct emitter *emitter, struct bytes start);
