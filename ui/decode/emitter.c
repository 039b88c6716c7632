#include "ui/decode/emitter.h"

#include <ctype.h>

static const char digits[] = "0123456789abcdef";

/* Each has its text's form, and then its JSON's. */
static const struct punctuation {
    const char *opening, *separator, *closing;
} punctuation[][2] = {
    [GROUP_ARGUMENTS] = {{"", ", ", ""}, {"[", ",", "]"}},
    [GROUP_STRUCTURE] = {{"{", ", ", "}"}, {"{", ",", "}"}},
    [GROUP_NAMED] = {{"", ", ", ""}, {"{", ",", "}"}},
    [GROUP_LIST] = {{"[", ", ", "]"}, {"[", ",", "]"}},
    [GROUP_SET] = {{"[", " ", "]"}, {"[", ",", "]"}},
    [GROUP_FLAGS] = {{"", "|", ""}, {"[", ",", "]"}},
    [GROUP_BOX] = {{"[", " => ", "]"}, {"", "", ""}},
};

static const char *const colours[] = {
    [COLOUR_CALL] = "\33[1m",   [COLOUR_STRING] = "\33[32m", [COLOUR_TARGET] = "\33[36m",
    [COLOUR_ERROR] = "\33[31m", [COLOUR_EVENT] = "\33[33m",
};

/* Inlined, so that the division is by a constant. */
static inline void put_digits(struct emitter *emitter, uint64_t value, unsigned base, int width)
{
    char text[24], *end = text + sizeof text, *start = end;
    for (; value || end - start < width; value /= base)
        *--start = digits[value % base];
    put_bytes(emitter, start, end - start);
}

void put_padded(struct emitter *emitter, uint64_t value, unsigned base, int width)
{
    put_digits(emitter, value, base, width);
}

void put_unsigned(struct emitter *emitter, uint64_t value)
{
    put_digits(emitter, value, 10, 1);
}

void put_signed(struct emitter *emitter, int64_t value)
{
    if (value < 0)
        put(emitter, "-");
    put_unsigned(emitter, value < 0 ? -(uint64_t)value : (uint64_t)value);
}

void put_hex(struct emitter *emitter, uint64_t value)
{
    if (value)
        put(emitter, "0x");
    put_digits(emitter, value, 16, 1);
}

static void put_invisible(struct emitter *emitter, const char *text)
{
    if (!emitter->style->has_colour || emitter->is_json)
        return;
    put(emitter, text);
    emitter->invisible += strlen(text);
}

void put_colour(struct emitter *emitter, enum colour colour)
{
    put_invisible(emitter, colours[colour]);
}

void put_colour_end(struct emitter *emitter)
{
    put_invisible(emitter, "\33[0m");
}

static char *write_hex_escape(char *at, uint8_t byte)
{
    return mempcpy(at, (char[]){'\\', 'x', digits[byte >> 4], digits[byte & 15]}, 4);
}

/* As short as it can be without running into a digit that follows. */
static char *write_octal_escape(char *at, uint8_t byte, bool digit_follows)
{
    *at++ = '\\';
    if (digit_follows || byte >= 0100)
        *at++ = digits[byte >> 6];
    if (digit_follows || byte >= 010)
        *at++ = digits[byte >> 3 & 7];
    *at++ = digits[byte & 7];
    return at;
}

static char *write_text(char *at, const uint8_t *from, const uint8_t *end, enum quoting quoting)
{
    static const char letters[256] = {['"'] = '"',  ['\\'] = '\\', ['\t'] = 't', ['\n'] = 'n',
                                      ['\v'] = 'v', ['\f'] = 'f',  ['\r'] = 'r'};
    for (; from < end; from++) {
        bool is_bracket = quoting == QUOTE_TARGET && (*from == '<' || *from == '>');
        if (quoting == QUOTE_HEX)
            at = write_hex_escape(at, *from);
        else if (letters[*from])
            at = mempcpy(at, (char[]){'\\', letters[*from]}, 2);
        else if (*from >= ' ' && *from <= '~' && !is_bracket)
            *at++ = (char)*from;
        else
            at = write_octal_escape(at, *from, from + 1 < end && from[1] >= '0' && from[1] <= '7');
    }
    return at;
}

/* The length of the UTF-8 character beyond ASCII that is here, or 0. */
static int read_character(const uint8_t *from, const uint8_t *end, uint32_t *character)
{
    static const uint32_t least[] = {[2] = 0x80, 0x800, 0x10000};
    int length = *from >= 0xf8 ? 0 : *from >= 0xf0 ? 4 : *from >= 0xe0 ? 3 : *from >= 0xc0 ? 2 : 0;
    if (!length || length > end - from)
        return 0;
    *character = *from & 0x7f >> length;
    for (int i = 1; i < length; i++) {
        if ((from[i] & 0xc0) != 0x80)
            return 0;
        *character = *character << 6 | (from[i] & 0x3f);
    }
    bool is_surrogate = *character >= 0xd800 && *character <= 0xdfff;
    return *character >= least[length] && *character <= 0x10ffff && !is_surrogate ? length : 0;
}

static char *write_unicode_escape(char *at, uint32_t character)
{
    if (character > 0xffff) {
        at = write_unicode_escape(at, 0xd800 + ((character - 0x10000) >> 10));
        character = 0xdc00 + (character & 0x3ff);
    }
    at = mempcpy(at, "\\u", 2);
    for (int shift = 12; shift >= 0; shift -= 4)
        *at++ = digits[character >> shift & 15];
    return at;
}

static bool reads_as_escape(const uint8_t *from, const uint8_t *end)
{
    return from[0] == '\\' && end - from >= 4 && from[1] == 'x' && isxdigit(from[2]) &&
           isxdigit(from[3]);
}

/* The string that json_from_data() makes, but in ASCII and with no allocation. */
static char *write_json(char *at, const uint8_t *from, const uint8_t *end)
{
    static const char letters[256] = {
        ['"'] = '"', ['\\'] = '\\', ['\t'] = 't', ['\n'] = 'n', ['\r'] = 'r'};
    while (from < end) {
        uint32_t character = *from;
        int length = character > 0x7f ? read_character(from, end, &character) : character != 0;
        if (!length || reads_as_escape(from, end))
            at = write_hex_escape(mempcpy(at, "\\", 1), *from);
        else if (letters[*from])
            at = mempcpy(at, (char[]){'\\', letters[*from]}, 2);
        else if (character >= ' ' && character <= '~')
            *at++ = (char)character;
        else
            at = write_unicode_escape(at, character);
        from += length ? length : 1;
    }
    return at;
}

void put_quoted(struct emitter *emitter, struct bytes bytes, enum quoting quoting)
{
    enum {
        LONGEST_ESCAPE = 6
    };
    bool has_brackets = quoting == QUOTE_TARGET && !emitter->is_json;
    const uint8_t *from = (const uint8_t *)(bytes.size ? bytes.data : ""), *end = from + bytes.size;
    put_colour(emitter, has_brackets ? COLOUR_TARGET : COLOUR_STRING);
    char *at = buffer_reserve(emitter->out, LONGEST_ESCAPE * bytes.size + 1);
    *at++ = has_brackets ? '<' : '"';
    at = emitter->is_json ? write_json(at, from, end) : write_text(at, from, end, quoting);
    emitter->out->size = at - emitter->out->data;
    put_bytes(emitter, has_brackets ? ">" : "\"", 1);
    put_colour_end(emitter);
}

void emit_value(struct emitter *emitter)
{
    if (emitter->needs_separator)
        put(emitter, punctuation[emitter->group][emitter->is_json].separator);
    emitter->needs_separator = true;
}

void emit_word(struct emitter *emitter)
{
    emit_value(emitter);
    emit_word_end(emitter);
}

void emit_word_end(struct emitter *emitter)
{
    if (emitter->is_json)
        put(emitter, "\"");
}

void emit_key(struct emitter *emitter, const char *key)
{
    emit_name(emitter, key);
    put_bytes(emitter, emitter->is_json ? ":" : "=", 1);
    emitter->needs_separator = false;
}

void emit_prefix(struct emitter *emitter, const char *text)
{
    emit_value(emitter);
    put_decoration(emitter, text);
    emitter->needs_separator = false;
}

enum group emit_open(struct emitter *emitter, enum group group)
{
    enum group outer = emitter->group;
    emit_value(emitter);
    put(emitter, punctuation[group][emitter->is_json].opening);
    emitter->group = group;
    emitter->needs_separator = false;
    return outer;
}

void emit_close(struct emitter *emitter, enum group outer)
{
    if (emitter->group == GROUP_FLAGS && !emitter->needs_separator)
        put_decoration(emitter, "0");
    put(emitter, punctuation[emitter->group][emitter->is_json].closing);
    emitter->group = outer;
    emitter->needs_separator = true;
}

void emit_signed(struct emitter *emitter, int64_t value)
{
    emit_value(emitter);
    put_signed(emitter, value);
}

void emit_unsigned(struct emitter *emitter, uint64_t value)
{
    emit_value(emitter);
    put_unsigned(emitter, value);
}

void emit_hex(struct emitter *emitter, uint64_t value)
{
    emit_value(emitter);
    if (emitter->is_json)
        put_unsigned(emitter, value);
    else
        put_hex(emitter, value);
}

void emit_address(struct emitter *emitter, uint64_t address)
{
    if (address) {
        emit_hex(emitter, address);
        return;
    }
    emit_value(emitter);
    put_bytes(emitter, emitter->is_json ? "null" : "NULL", 4);
}

void emit_octal(struct emitter *emitter, uint64_t value)
{
    emit_word(emitter);
    put(emitter, "0");
    put_digits(emitter, value, 8, 2);
    emit_word_end(emitter);
}

void emit_name(struct emitter *emitter, const char *name)
{
    emit_word(emitter);
    put(emitter, name);
    emit_word_end(emitter);
}

void emit_unknown(struct emitter *emitter, uint64_t value, const char *prefix)
{
    emit_hex(emitter, value);
    if (emitter->is_json || !prefix)
        return;
    put(emitter, " /* ");
    put(emitter, prefix);
    put(emitter, strchr(prefix, '?') ? " */" : "??? */");
}

void emit_string(struct emitter *emitter, struct bytes bytes, bool is_cut, enum quoting quoting)
{
    emit_value(emitter);
    put_quoted(emitter, bytes, quoting);
    emitter->has_cut |= is_cut;
    if (is_cut)
        put_decoration(emitter, "...");
}

void emit_omission(struct emitter *emitter)
{
    if (!emitter->is_json)
        emit_name(emitter, "...");
}

void emit_cut(struct emitter *emitter)
{
    emitter->has_cut = true;
    emit_omission(emitter);
}
