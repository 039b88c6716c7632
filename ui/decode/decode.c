#include "ui/decode/decode.h"

#include <inttypes.h>

#include "base/memory.h"

static void take(struct buffer *out, char *text)
{
    buffer_add(out, bytes_of(text));
    free(text);
}

size_t decode_call(struct buffer *out, const struct record_syscall *call, enum decode_part part,
                   const struct decode_style *style)
{
    (void)style;
    size_t start = out->size;
    if (part != PART_REST)
        take(out, text_format("%s(", syscall_name(call->number).text));
    if (part != PART_ENTRY)
        buffer_add(out, bytes_of("...)"));
    return out->size - start;
}

void decode_result(struct buffer *out, const struct record_syscall *call,
                   const struct decode_style *style)
{
    (void)style;
    take(out, text_format("%" PRId64, call->result));
}

void decode_signal(struct buffer *out, const struct record_signal *signal,
                   const struct decode_style *style)
{
    (void)style;
    take(out, text_format("--- %" PRId64 " ---", signal->number));
}

void decode_exit(struct buffer *out, int status, const struct decode_style *style)
{
    (void)style;
    take(out, text_format("+++ exited with %d +++", status >> 8));
}

void decode_call_as_json(struct buffer *out, const struct record_syscall *call,
                         const struct decode_style *style)
{
    (void)style;
    take(out, text_format("\"syscall\":\"%s\",\"args\":[],\"result\":%" PRId64,
                          syscall_name(call->number).text, call->result));
}

bool decode_touches(const struct record_syscall *call, const struct strings *paths)
{
    auto_free char *opened = bytes_copy(call->opened);
    return strings_contain(paths, opened);
}
