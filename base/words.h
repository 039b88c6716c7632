/* Numbers as people read them. */
#pragma once

#include <stddef.h>
#include <stdint.h>

struct words {
    char text[64];
};

/* "1 file", "2 files". */
struct words words_count(size_t count, const char *one, const char *many);

/* "12 B", "3.4 MB". */
struct words words_size(int64_t bytes);

/* "40 ms", "2.5 s", "3 min", from nanoseconds. */
struct words words_duration(int64_t time);
