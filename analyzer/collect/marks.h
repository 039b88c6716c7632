/* Finds pieces of decoys in data, as they are and through layers of encoding. Only letters and
 * digits count, in either case, so a decoy is found across line breaks, dots and other framing. */
#pragma once

#include "base/bytes.h"

enum {
    MARK_LENGTH = 12,
    MARK_FILTER_BITS = 1 << 20,
};

/* Starts as all zeros. Any number of threads may search once nothing more is added. */
struct marks {
    struct strings names;
    struct gram {
        uint64_t value;
        size_t name;
    } * items; /* sorted */
    size_t count;
    bool is_sorted;
    uint8_t *filter; /* a bit for the hash of each */
};

void marks_add(struct marks *marks, const char *name, const char *mark);

/* Call between adding and searching. */
void marks_seal(struct marks *marks);

/* `encoding` is like "base64, gzip", outermost first, or empty. */
typedef void mark_found(void *context, const char *name, const char *encoding);

/* Calls back once for each decoy. Returns false if data that unpacks to too much was cut short. */
bool marks_search(const struct marks *marks, struct bytes data, mark_found *found, void *context);

void marks_free(struct marks *marks);
