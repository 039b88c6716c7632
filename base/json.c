#include "base/json.h"

#include "base/escape.h"
#include "base/memory.h"

json_t *json_from_bytes(const char *bytes)
{
    if (!bytes)
        return json_null();
    auto_free char *text = escape_utf8(bytes);
    return must(json_string(text));
}

json_t *json_from_data(struct bytes data)
{
    auto_buffer struct buffer text = {0};
    for (buffer_add(&text, bytes_of("")); data.size;) {
        auto_free char *part = bytes_copy(data), *escaped = escape_utf8(part);
        buffer_add(&text, bytes_of(escaped));
        bytes_take(&data, strlen(part));
        if (bytes_take(&data, 1).size)
            buffer_add(&text, bytes_of("\\x00"));
    }
    return must(json_string(text.data));
}

json_t *json_from_strings(const struct strings *list)
{
    json_t *array = must(json_array());
    for (size_t i = 0; i < list->count; i++)
        json_array_append_new(array, json_from_bytes(list->items[i]));
    return array;
}

char *json_to_bytes(const json_t *string)
{
    return json_is_string(string) ? escape_undo(json_string_value(string)) : NULL;
}

void json_to_strings(const json_t *array, struct strings *list)
{
    size_t index;
    const json_t *item;
    json_array_foreach(array, index, item)
        if (json_is_string(item))
            strings_take(list, json_to_bytes(item));
}

int json_parse(const char *path, const char *text, json_t **document, struct error *error)
{
    json_error_t syntax;
    *document = json_loads(text, JSON_REJECT_DUPLICATES, &syntax);
    if (!*document)
        return error_set(error, "%s:%d:%d: not valid JSON: %s", path, syntax.line, syntax.column,
                         syntax.text);
    return 0;
}

int json_print(FILE *stream, const json_t *document)
{
    /* ASCII, because JSON lets DEL and the C1 controls through, and it may end up on a terminal. */
    size_t flags = JSON_INDENT(2) | JSON_ENSURE_ASCII | JSON_REAL_PRECISION(6);
    if (json_dumpf(document, stream, flags) < 0 || fputc('\n', stream) == EOF || fflush(stream))
        return errno ? -errno : -EIO;
    return 0;
}

json_t *json_member(json_t *object, const char *key, json_t *(*make)(void))
{
    if (!json_object_get(object, key) || json_is_null(json_object_get(object, key)))
        json_object_set_new(object, key, make());
    return json_object_get(object, key);
}
