#include "base/memory.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

void *must(void *allocation)
{
    if (!allocation) {
        fputs("shadow-os: out of memory\n", stderr);
        _exit(STATUS_FAILED);
    }
    return allocation;
}

void *allocate(size_t size)
{
    return must(calloc(1, size));
}

char *text_copy(const char *text)
{
    return must(strdup(text));
}

char *text_vformat(const char *format, va_list arguments)
{
    char *text;
    return must(vasprintf(&text, format, arguments) < 0 ? NULL : text);
}

char *text_format(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *text = text_vformat(format, arguments);
    va_end(arguments);
    return text;
}

void *array_grow(void *items, size_t count, size_t item_size)
{
    /* One item more than a power of two, so that a list can always end in NULL. */
    if ((count & (count - 1)) == 0)
        items = must(reallocarray(items, count ? 2 * count + 1 : 2, item_size));
    memset((char *)items + count * item_size, 0, 2 * item_size);
    return items;
}
