/* Bytes of any kind, which their holder borrows. They do not end in a NUL. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "base/strings.h"

struct bytes {
    const char *data;
    size_t size;
};

static inline struct bytes bytes_of(const char *text)
{
    return (struct bytes){text, text ? strlen(text) : 0};
}

/* Takes up to `size` bytes off the front. */
static inline struct bytes bytes_take(struct bytes *bytes, size_t size)
{
    struct bytes front = {bytes->data, size < bytes->size ? size : bytes->size};
    if (front.size)
        *bytes = (struct bytes){bytes->data + front.size, bytes->size - front.size};
    return front;
}

/* Takes a big-endian number of up to four bytes off the front. */
static inline uint32_t bytes_take_number(struct bytes *bytes, size_t size)
{
    struct bytes digits = bytes_take(bytes, size);
    uint32_t number = 0;
    for (size_t i = 0; i < digits.size; i++)
        number = number << 8 | (uint8_t)digits.data[i];
    return number;
}

static inline bool bytes_start_with(struct bytes bytes, const char *prefix)
{
    return bytes.size >= strlen(prefix) && memcmp(bytes.data, prefix, strlen(prefix)) == 0;
}

static inline bool bytes_contain(struct bytes bytes, const char *text)
{
    return bytes.size && memmem(bytes.data, bytes.size, text, strlen(text));
}

/* A new string with these bytes, up to the first NUL. */
char *bytes_copy(struct bytes bytes);

static inline char *bytes_copy_or_null(struct bytes bytes)
{
    return bytes.size && bytes.data[0] ? bytes_copy(bytes) : NULL;
}

/* Adds each of the strings that lie end to end in these bytes. */
void bytes_split(struct bytes bytes, struct strings *list);

/* Bytes that grow, and that their holder owns. A NUL follows them. */
struct buffer {
    char *data;
    size_t size, capacity;
};

#define auto_buffer CLEANUP(buffer_free)

/* Makes room for `size` more bytes, and returns where they go. */
char *buffer_reserve(struct buffer *buffer, size_t size);
void buffer_add(struct buffer *buffer, struct bytes bytes);

/* The other way from bytes_split(). */
void buffer_add_strings(struct buffer *buffer, const struct strings *list);
void buffer_free(struct buffer *buffer);

static inline struct bytes buffer_bytes(const struct buffer *buffer)
{
    return (struct bytes){buffer->data, buffer->size};
}
