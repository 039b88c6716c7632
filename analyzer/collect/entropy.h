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

/* Whether it is words, nearly all in ASCII. */
bool entropy_is_text(struct bytes start);

/* Whether it is no text in any encoding, and in no known format: what a weak cipher makes of text.
 */
bool entropy_is_garbled(struct bytes start);
