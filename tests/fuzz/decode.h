/* What must hold of the decoder's output for any record. The fuzzer and the unit test share it. */
#pragma once

#include <assert.h>

#include "base/json.h"
#include "base/memory.h"
#include "shm/blocks.h"
#include "ui/decode/decode.h"

static inline void check_printable(const struct buffer *text)
{
    assert(strlen(text->data) == text->size);
    for (size_t i = 0; i < text->size; i++)
        assert(text->data[i] >= ' ' && text->data[i] <= '~');
}

static inline void check_text(const struct record_syscall *call, struct decode_style style)
{
    auto_buffer struct buffer whole = {0}, parts = {0}, coloured = {0};
    size_t columns = decode_call(&whole, call, PART_WHOLE, &style);
    decode_call(&parts, call, PART_ENTRY, &style);
    decode_call(&parts, call, PART_REST, &style);
    assert(columns == whole.size && text_equal(whole.data, parts.data));
    decode_result(&whole, call, &style);
    decode_signal(&whole, &(struct record_signal){0, call->args[0], call->data}, &style);
    decode_exit(&whole, (int)call->result, &style);
    check_printable(&whole);
    style.has_colour = true;
    size_t coloured_columns = decode_call(&coloured, call, PART_WHOLE, &style);
    assert(coloured_columns == columns);
}

static inline void check_json(const struct record_syscall *call, struct decode_style style)
{
    auto_buffer struct buffer text = {0};
    buffer_add(&text, bytes_of("{"));
    decode_call_as_json(&text, call, &style);
    buffer_add(&text, bytes_of("}"));
    check_printable(&text);
    auto_json json_t *object =
        json_loads(text.data, JSON_DECODE_INT_AS_REAL | JSON_REJECT_DUPLICATES, NULL);
    assert(json_is_array(json_object_get(object, "args")) && json_object_get(object, "result"));
}

/* Small numbers are what picks a command or a length, so half of them are. */
static inline int64_t take_register(struct bytes *input)
{
    uint64_t low = bytes_take_number(input, 1);
    if (low & 1)
        return (int64_t)(low >> 1) - 2;
    uint64_t high = bytes_take_number(input, 4);
    return (int64_t)(high << (low & 2 ? 32 : 0) | (low & 4 ? bytes_take_number(input, 2) : 0));
}

static inline struct bytes take_field(struct bytes *input)
{
    return bytes_take(input, bytes_take_number(input, 1) % 64);
}

/* Makes a record of any bytes. Most of its blocks have a sound header, to get past that check. */
static inline void check_decoding(struct bytes input)
{
    struct record_syscall call = {.number = bytes_take_number(&input, 2) % (SYSCALL_LIMIT + 1)};
    unsigned choices = bytes_take_number(&input, 1);
    struct decode_style style = {choices % 3, false, choices & 8 ? 65536 : choices % 7};
    call.flags = choices >= 248 ? choices : 0;
    call.result = take_register(&input);
    for (int i = 0; i < SYSCALL_ARGS; i++)
        call.args[i] = take_register(&input);
    struct bytes *fields[] = {&call.paths[0].given, &call.paths[0].base, &call.paths[1].given,
                              &call.opened, &call.data};
    for (size_t i = 0; i < COUNT_OF(fields); i++)
        *fields[i] = take_field(&input);

    auto_buffer struct buffer memory = {0};
    for (unsigned header; (header = bytes_take_number(&input, 1));)
        blocks_add(&memory, header % 8, header / 8 % 5,
                   bytes_take(&input, bytes_take_number(&input, 1)));
    buffer_add(&memory, input);
    call.memory = buffer_bytes(&memory);

    check_text(&call, style);
    check_json(&call, style);
    assert(!decode_touches(&call, &(struct strings){0}));
}
