/* Allocation that cannot fail, and growing arrays. Running out of memory ends the process, which
 * ends the run: no caller could do better. */
#pragma once

#include <stdarg.h>
#include <stddef.h>

#include "base/error.h"

#define COUNT_OF(array) (sizeof(array) / sizeof *(array))
#define NEVER_NULL __attribute__((returns_nonnull))

/* Passes on the result of a library's allocation. */
void *must(void *allocation) NEVER_NULL;

void *allocate(size_t size) NEVER_NULL; /* zeroed */
char *text_copy(const char *text) NEVER_NULL;
char *text_format(const char *format, ...) PRINTF_LIKE(1) NEVER_NULL;
char *text_vformat(const char *format, va_list arguments) __attribute__((format(printf, 1, 0)));

/* Makes room for item number `count`, zeroed. The capacity follows from the count. */
void *array_grow(void *items, size_t count, size_t item_size) NEVER_NULL;

/* Appends a zeroed item to any struct that has `items` and `count`, and gives its address. */
#define array_push(array)                                                                          \
    ((array)->items = array_grow((array)->items, (array)->count, sizeof *(array)->items),          \
     &(array)->items[(array)->count++])
