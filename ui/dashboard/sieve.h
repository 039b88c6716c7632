/* Stands between a program and libvterm, which trusts its input: it overruns an array at a sequence
 * with many numbers, loops for ever at a repeat of nothing, and leaves its screen at a character of
 * odd width. Titles, the clipboard and all other strings are dropped here too. */
#pragma once

#include "base/bytes.h"

/* libvterm brings the cursor within the screen after each control sequence that it knows, and at no
 * other time. This one does nothing else. */
#define SIEVE_CONFINE_CURSOR "\033[1g"

enum {
    SIEVE_SEQUENCE_LIMIT = 64
};

/* Starts as all zeros. */
struct sieve {
    enum {
        SIEVE_IN_TEXT,
        SIEVE_IN_CHARACTER,
        SIEVE_IN_ESCAPE,
        SIEVE_IN_SEQUENCE,
        SIEVE_IN_STRING,
    } state;
    char held[SIEVE_SEQUENCE_LIMIT];
    size_t length;
    char last;    /* the last character, if that is ASCII */
    size_t marks; /* how many characters of no width have followed it */
};

/* Adds what is safe to `passed`. A character or a sequence is held back until it is whole. */
void sieve_pass(struct sieve *sieve, struct bytes input, struct buffer *passed);
