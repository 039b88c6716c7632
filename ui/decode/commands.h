/* Shows the argument in hand, which says what a call such as fcntl is to do. */
#pragma once

#include "ui/decode/walk.h"

void commands_show(struct walk *walk);
void commands_show_ioctl(struct walk *walk);
void commands_show_futex(struct walk *walk);
