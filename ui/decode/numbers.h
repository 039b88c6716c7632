/* Shows a number of any kind, from a register or from a structure. */
#pragma once

#include "ui/decode/emitter.h"

void numbers_show(struct emitter *emitter, enum syscall_arg kind, uint64_t value);
void numbers_show_member(struct emitter *emitter, const char *key, enum syscall_arg kind,
                         uint64_t value);

/* The local time as in ISO 8601, between two texts; or nothing, for the time 0 or an impossible
 * one. `fraction` has `width` digits. It is only for the text. */
void numbers_put_date(struct emitter *emitter, const char *before, const char *after,
                      int64_t seconds, uint64_t fraction, int width);
