#include "base/bytes.h"

#include "base/memory.h"

char *bytes_copy(struct bytes bytes)
{
    return must(strndup(bytes.size ? bytes.data : "", bytes.size));
}

void bytes_split(struct bytes bytes, struct strings *list)
{
    for (size_t at = 0; at < bytes.size;) {
        char *item = bytes_copy((struct bytes){bytes.data + at, bytes.size - at});
        at += strlen(item) + 1;
        strings_take(list, item);
    }
}

char *buffer_reserve(struct buffer *buffer, size_t size)
{
    if (buffer->size + size >= buffer->capacity) {
        buffer->capacity = buffer->size + size + buffer->capacity + 1;
        buffer->data = must(realloc(buffer->data, buffer->capacity));
    }
    return buffer->data + buffer->size;
}

void buffer_add(struct buffer *buffer, struct bytes bytes)
{
    char *end = buffer_reserve(buffer, bytes.size);
    if (bytes.size)
        memcpy(end, bytes.data, bytes.size);
    end[bytes.size] = '\0';
    buffer->size += bytes.size;
}

void buffer_add_strings(struct buffer *buffer, const struct strings *list)
{
    for (size_t i = 0; i < list->count; i++)
        buffer_add(buffer, (struct bytes){list->items[i], strlen(list->items[i]) + 1});
}

void buffer_free(struct buffer *buffer)
{
    free(buffer->data);
    *buffer = (struct buffer){0};
}
