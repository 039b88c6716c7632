/* Shows a call's arguments, each as its kind and its shape direct. */
#pragma once

#include "ui/decode/walk.h"

/* Those from `first` up to `end`, into a group that is open. */
void arguments_show(struct walk *walk, unsigned first, unsigned end);

/* The position of the first that is not known until the call returns, or SYSCALL_ARGS. */
unsigned arguments_find_first_output(const struct signature *signature);
