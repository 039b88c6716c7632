#include "ui/dashboard/sieve.h"

#include <ctype.h>
#include <stdlib.h>
#include <sys/param.h>
#include <wchar.h>

#include "base/memory.h"

enum {
    ESCAPE = 0x1b,
    NUMBER_LIMIT = 15,
    DIGIT_LIMIT = 4,
    REPEAT_LIMIT = 1000,
    MARK_LIMIT = 4, /* libvterm keeps them all, and walks them again for each new one */
};

/* libvterm joins these to the character before, although they have a width for it or for libc. */
static const wchar_t wide_marks[][2] = {
    {0x600, 0x603},   {0x6dd, 0x6de},   {0x70f, 0x70f},
    {0x1734, 0x1734}, {0x302a, 0x302f}, {0x3099, 0x309a},
};

/* By how they begin and end. The first that fits is taken. */
static const struct {
    const char *start, *finals, *instead;
} rewrites[] = {
    {"\033#", "34568", ""}, /* lines of double size are shorter than the rest */
    {"\0338", "8",
     "\0338" SIEVE_CONFINE_CURSOR}, /* the screen may have shrunk since it was saved */
    {"\033[s", "s", "\0337"},       /* as programs mean these two */
    {"\033[u", "u", "\0338" SIEVE_CONFINE_CURSOR},
    {"\033[", "s", ""}, /* margins at the sides outlast a resize */
    {"\033[", "b", ""}, /* a repeat, which is spelled out here */
};

static void hold(struct sieve *sieve, char byte)
{
    if (sieve->length < SIEVE_SEQUENCE_LIMIT)
        sieve->held[sieve->length++] = byte;
}

static bool is_tame(const struct sieve *sieve)
{
    size_t numbers = 1, digits = 0;
    for (size_t i = 0; i < sieve->length; i++) {
        numbers += sieve->held[i] == ';' || sieve->held[i] == ':';
        digits = isdigit((unsigned char)sieve->held[i]) ? digits + 1 : 0;
        if (numbers > NUMBER_LIMIT || digits > DIGIT_LIMIT)
            return false;
    }
    /* libvterm opens a sequence or a string at these, even after an intermediate byte. */
    bool opens = sieve->state == SIEVE_IN_ESCAPE && strchr("[]P", sieve->held[sieve->length - 1]);
    return sieve->length < SIEVE_SEQUENCE_LIMIT && !opens;
}

static struct bytes rewrite(struct bytes sequence)
{
    for (size_t i = 0; i < COUNT_OF(rewrites); i++)
        if (bytes_start_with(sequence, rewrites[i].start) &&
            strchr(rewrites[i].finals, sequence.data[sequence.size - 1]))
            return bytes_of(rewrites[i].instead);
    return sequence;
}

static void end_sequence(struct sieve *sieve, char final, struct buffer *passed)
{
    if (is_tame(sieve)) {
        bool repeats = sieve->state == SIEVE_IN_SEQUENCE && final == 'b' &&
                       isprint((unsigned char)sieve->last);
        long count = repeats ? MAX(strtol(sieve->held + 2, NULL, 10), 1) : 0;
        for (long i = 0; i < MIN(count, REPEAT_LIMIT); i++)
            buffer_add(passed, (struct bytes){&sieve->last, 1});
        buffer_add(passed, rewrite((struct bytes){sieve->held, sieve->length}));
    }
    sieve->state = SIEVE_IN_TEXT;
}

static void take_control(struct sieve *sieve, char byte, struct buffer *passed)
{
    if (byte == ESCAPE) {
        sieve->state = SIEVE_IN_ESCAPE;
        sieve->length = 0;
        hold(sieve, byte);
    } else if (byte == '\x18' || byte == '\x1a' ||
               (sieve->state == SIEVE_IN_STRING && byte == '\a')) {
        sieve->state = SIEVE_IN_TEXT;
    } else if (sieve->state != SIEVE_IN_STRING) {
        buffer_add(passed, (struct bytes){&byte, 1});
    }
}

static void take_in_sequence(struct sieve *sieve, char byte, struct buffer *passed)
{
    bool is_first = sieve->length == 1;
    hold(sieve, byte);
    if ((unsigned char)byte > '~' || (is_first && byte == '\\'))
        sieve->state = SIEVE_IN_TEXT;
    else if (is_first && strchr("]PX^_", byte))
        sieve->state = SIEVE_IN_STRING;
    else if (is_first && byte == '[')
        sieve->state = SIEVE_IN_SEQUENCE;
    else if (byte >= (sieve->state == SIEVE_IN_SEQUENCE ? '@' : '0'))
        end_sequence(sieve, byte, passed);
}

/* Of the UTF-8 character that begins with this byte; 1 if none does. */
static size_t character_size(unsigned char first)
{
    return first < 0xc2 || first > 0xf4 ? 1 : first < 0xe0 ? 2 : first < 0xf0 ? 3 : 4;
}

/* -1 for what is not to be shown. */
static int width_of(struct bytes bytes)
{
    wchar_t character = bytes.data[0] & (0x7f >> bytes.size);
    for (size_t i = 1; i < bytes.size; i++)
        character = character << 6 | (bytes.data[i] & 0x3f);
    for (size_t i = 0; i < COUNT_OF(wide_marks); i++)
        if (character >= wide_marks[i][0] && character <= wide_marks[i][1])
            return -1;
    return bytes.size > 1 && bytes.size == character_size(bytes.data[0]) ? wcwidth(character) : -1;
}

static void end_character(struct sieve *sieve, struct buffer *passed)
{
    struct bytes character = {sieve->held, sieve->length};
    int width = width_of(character);
    sieve->marks = width ? 0 : sieve->marks + 1;
    if (sieve->marks <= MARK_LIMIT)
        buffer_add(passed, width < 0 ? bytes_of("?") : character);
    sieve->last = '\0';
    sieve->state = SIEVE_IN_TEXT;
}

static void take_in_character(struct sieve *sieve, char byte, struct buffer *passed)
{
    if (sieve->state == SIEVE_IN_TEXT)
        sieve->length = 0;
    sieve->state = SIEVE_IN_CHARACTER;
    hold(sieve, byte);
    if (sieve->length == character_size(sieve->held[0]))
        end_character(sieve, passed);
}

static void take_byte(struct sieve *sieve, char byte, struct buffer *passed)
{
    if ((unsigned char)byte < ' ')
        take_control(sieve, byte, passed);
    else if (sieve->state == SIEVE_IN_ESCAPE || sieve->state == SIEVE_IN_SEQUENCE)
        take_in_sequence(sieve, byte, passed);
    else if (sieve->state != SIEVE_IN_STRING && !isascii(byte))
        take_in_character(sieve, byte, passed);
}

static void take_ascii(struct sieve *sieve, struct bytes *input, struct buffer *passed)
{
    size_t size = 0;
    while (size < input->size && input->data[size] >= ' ' && input->data[size] <= '~')
        sieve->last = input->data[size++];
    sieve->marks = size ? 0 : sieve->marks;
    buffer_add(passed, bytes_take(input, size));
}

void sieve_pass(struct sieve *sieve, struct bytes input, struct buffer *passed)
{
    while (input.size) {
        if (sieve->state == SIEVE_IN_CHARACTER && (input.data[0] & 0xc0) != 0x80)
            end_character(sieve, passed);
        if (sieve->state == SIEVE_IN_TEXT)
            take_ascii(sieve, &input, passed);
        if (input.size)
            take_byte(sieve, *bytes_take(&input, 1).data, passed);
    }
}
