/* Tab at the prompt. */
#pragma once

#include "ui/dashboard/dashboard.h"

void complete_word(struct dashboard *dashboard);
