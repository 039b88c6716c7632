/* Writes values as strace's text or as JSON, so that one walk of a call serves both. It puts in the
 * separators, and it is the one place where a tracee's bytes are escaped. */
#pragma once

#include "ui/decode/decode.h"

enum group {
    GROUP_ARGUMENTS, /* a, b */
    GROUP_STRUCTURE, /* {a=1, b=2} */
    GROUP_NAMED,     /* a=1, b=2 */
    GROUP_LIST,      /* [a, b] */
    GROUP_SET,       /* [a b] */
    GROUP_FLAGS,     /* A|B */
    GROUP_BOX,       /* [a], for what a pointer leads to; in JSON just a */
};

enum colour {
    COLOUR_CALL,
    COLOUR_STRING,
    COLOUR_TARGET,
    COLOUR_ERROR,
    COLOUR_EVENT,
};

enum quoting {
    QUOTE_TEXT,
    QUOTE_HEX,
    QUOTE_TARGET, /* <like this> */
};

struct emitter {
    struct buffer *out;
    const struct decode_style *style;
    bool is_json;

    enum group group;
    bool needs_separator;
    bool has_cut;     /* a string or a list was not shown whole */
    size_t invisible; /* the bytes of colours */
};

/* ---- Pieces, with no separator */

static inline void put_bytes(struct emitter *emitter, const char *data, size_t size)
{
    struct buffer *out = emitter->out;
    if (out->size + size >= out->capacity)
        buffer_reserve(out, size);
    memcpy(out->data + out->size, data, size);
    out->size += size;
    out->data[out->size] = '\0';
}

static inline void put(struct emitter *emitter, const char *text)
{
    put_bytes(emitter, text, strlen(text));
}

/* For the text alone. */
static inline void put_decoration(struct emitter *emitter, const char *text)
{
    if (!emitter->is_json)
        put(emitter, text);
}

void put_signed(struct emitter *emitter, int64_t value);
void put_unsigned(struct emitter *emitter, uint64_t value);
void put_hex(struct emitter *emitter, uint64_t value);
void put_padded(struct emitter *emitter, uint64_t value, unsigned base, int width);
void put_quoted(struct emitter *emitter, struct bytes bytes, enum quoting quoting);

void put_colour(struct emitter *emitter, enum colour colour);
void put_colour_end(struct emitter *emitter);

/* ---- Values */

/* Begins a value that is then put in pieces. */
void emit_value(struct emitter *emitter);

/* Around a value that is put in pieces, and is a string in JSON. */
void emit_word(struct emitter *emitter);
void emit_word_end(struct emitter *emitter);

/* The next value is this member's. */
void emit_key(struct emitter *emitter, const char *key);

/* The next value goes on from this text, or in JSON from nothing. */
void emit_prefix(struct emitter *emitter, const char *text);

/* Returns the group around it, for emit_close(). */
enum group emit_open(struct emitter *emitter, enum group group);
void emit_close(struct emitter *emitter, enum group outer);

void emit_signed(struct emitter *emitter, int64_t value);
void emit_unsigned(struct emitter *emitter, uint64_t value);
void emit_hex(struct emitter *emitter, uint64_t value);
void emit_address(struct emitter *emitter, uint64_t address);
void emit_octal(struct emitter *emitter, uint64_t value);
void emit_name(struct emitter *emitter, const char *name);

/* A number where a name with this prefix was expected. */
void emit_unknown(struct emitter *emitter, uint64_t value, const char *prefix);

void emit_string(struct emitter *emitter, struct bytes bytes, bool is_cut, enum quoting quoting);

/* "...", for members that are never shown; and for items that there was no room for. */
void emit_omission(struct emitter *emitter);
void emit_cut(struct emitter *emitter);
