/* A progress bar on stderr, if that is a terminal. */
#pragma once

#include <stddef.h>

void progress_show(size_t done, size_t total);

/* Ends the bar's line, if one has been drawn. */
void progress_finish(void);
