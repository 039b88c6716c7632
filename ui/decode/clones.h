/* Shows the arguments of clone and clone3, whose flags say which of the others count. */
#pragma once

#include "ui/decode/walk.h"

void clones_show_registers(struct walk *walk);
void clones_show_structure(struct walk *walk);
