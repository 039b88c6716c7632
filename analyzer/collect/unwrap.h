/* Takes one layer of encoding off whatever parts of some data may have one. Nothing marks where
 * such a part begins or ends, so no library's decoder, which wants a whole valid text, will do. */
#pragma once

#include "base/bytes.h"

struct unwrapper {
    void (*take)(struct unwrapper *unwrapper, const char *encoding, struct bytes decoded);
    void *context;
    int64_t budget; /* how many more bytes may be decoded */
};

void unwrap(struct unwrapper *unwrapper, struct bytes data);
