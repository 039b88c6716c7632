/* What the spread of a file's bytes says about it. */
#pragma once

#include "analyzer/collect/window.h"

enum {
    ENTROPY_SAMPLE = 64 << 10
};

/* Whether it is an executable, and mostly compressed or encrypted. */
bool entropy_is_packed(struct window *window);

/* Whether a file that starts like this is as even as random bytes, and in no compressed format. */
bool entropy_is_noise(struct bytes start);

/* Whether it is one byte over and over, as a wiped file is. */
bool entropy_is_blank(struct bytes start);
