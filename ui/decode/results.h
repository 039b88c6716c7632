/* Shows what a call returned. */
#pragma once

#include "ui/decode/walk.h"

void results_show_text(struct walk *walk);

/* The members "result", "errno" and "detail". */
void results_show_json(struct walk *walk);
