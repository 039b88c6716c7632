/* Shows a piece of memory as a value of some kind. It follows no pointers. */
#pragma once

#include "ui/decode/emitter.h"

/* Whether it is shown as one number, which a pointer to it puts in brackets. */
bool contents_are_number(enum syscall_arg kind);

/* Bytes that are missing count as zero. */
void contents_show(struct emitter *emitter, enum syscall_arg kind, struct bytes bytes);
