/* Stands between a program and libvterm, which trusts its input: it overruns an array at a sequence
 * with many numbers, and loops for ever at a repeat of nothing. Titles, the clipboard and all other
 * strings are dropped here too. */
#pragma once

#include "base/bytes.h"

enum {
    SIEVE_SEQUENCE_LIMIT = 64
};

/* Starts as all zeros. */
struct sieve {
    enum {
        SIEVE_IN_TEXT,
        SIEVE_IN_ESCAPE,
        SIEVE_IN_SEQUENCE,
        SIEVE_IN_STRING,
    } state;
    char held[SIEVE_SEQUENCE_LIMIT];
    size_t length;
    char last; /* the last byte of text */
};

/* Adds what is safe to `passed`. A sequence is held back until it is whole. */
void sieve_pass(struct sieve *sieve, struct bytes input, struct buffer *passed);
