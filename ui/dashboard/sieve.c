#include "ui/dashboard/sieve.h"

#include <ctype.h>
#include <sys/param.h>

enum {
    ESCAPE = 0x1b,
    NUMBER_LIMIT = 15,
    DIGIT_LIMIT = 4,
    REPEAT_LIMIT = 1000,
};

static bool is_tame(const struct sieve *sieve)
{
    size_t numbers = 1, digits = 0;
    for (size_t i = 0; i < sieve->length; i++) {
        numbers += sieve->held[i] == ';' || sieve->held[i] == ':';
        digits = isdigit((unsigned char)sieve->held[i]) ? digits + 1 : 0;
        if (numbers > NUMBER_LIMIT || digits > DIGIT_LIMIT)
            return false;
    }
    return sieve->length < SIEVE_SEQUENCE_LIMIT;
}

static void end_sequence(struct sieve *sieve, char final, struct buffer *passed)
{
    bool repeats = sieve->state == SIEVE_IN_SEQUENCE && final == 'b';
    sieve->state = SIEVE_IN_TEXT;
    if (!is_tame(sieve))
        return;
    long count =
        repeats && isprint((unsigned char)sieve->last) ? strtol(sieve->held + 2, NULL, 10) : 0;
    for (long i = 0; i < MIN(count, REPEAT_LIMIT); i++)
        buffer_add(passed, (struct bytes){&sieve->last, 1});
    /* Lines of double size make the library's rows differ in length. */
    if (!repeats && !(sieve->held[1] == '#' && final != '8'))
        buffer_add(passed, (struct bytes){sieve->held, sieve->length});
}

static void take_control(struct sieve *sieve, char byte, struct buffer *passed)
{
    if (byte == ESCAPE) {
        sieve->state = SIEVE_IN_ESCAPE;
        sieve->held[0] = byte;
        sieve->length = 1;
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
    if (sieve->length < SIEVE_SEQUENCE_LIMIT)
        sieve->held[sieve->length++] = byte;
    if (byte < 0 || byte == '\x7f' || (is_first && byte == '\\'))
        sieve->state = SIEVE_IN_TEXT;
    else if (is_first && strchr("]PX^_", byte))
        sieve->state = SIEVE_IN_STRING;
    else if (is_first && byte == '[')
        sieve->state = SIEVE_IN_SEQUENCE;
    else if (byte >= (sieve->state == SIEVE_IN_SEQUENCE ? '@' : '0'))
        end_sequence(sieve, byte, passed);
}

void sieve_pass(struct sieve *sieve, struct bytes input, struct buffer *passed)
{
    while (input.size) {
        size_t text = 0;
        while (sieve->state == SIEVE_IN_TEXT && text < input.size &&
               (unsigned char)input.data[text] >= ' ')
            sieve->last = input.data[text++];
        buffer_add(passed, bytes_take(&input, text));
        if (!input.size)
            break;
        char byte = *bytes_take(&input, 1).data;
        if ((unsigned char)byte < ' ')
            take_control(sieve, byte, passed);
        else if (sieve->state != SIEVE_IN_STRING)
            take_in_sequence(sieve, byte, passed);
    }
}
