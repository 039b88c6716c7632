#include "base/escape.h"

#include <ctype.h>
#include <locale.h>
#include <stdarg.h>
#include <wchar.h>
#include <wctype.h>

#include "base/memory.h"
#include "base/strings.h"

static bool is_unicode(wchar_t character)
{
    return character <= 0x10ffff;
}

static bool is_printable(wchar_t character)
{
    /* libc calls the direction marks printable, but they reorder the rest of the line. */
    bool reorders = character == 0x61c || character == 0x200e || character == 0x200f ||
                    (character >= 0x202a && character <= 0x202e) ||
                    (character >= 0x2066 && character <= 0x2069);
    return iswprint(character) && !reorders;
}

static bool is_escape(const char *at)
{
    return at[0] == '\\' && at[1] == 'x' && isxdigit((unsigned char)at[2]) &&
           isxdigit((unsigned char)at[3]);
}

/* The length of the character at `at` if it may stand as it is, else 0. */
static size_t plain_length(const char *at, bool (*may_stand)(wchar_t))
{
    static locale_t utf8;
    if (at[0] >= ' ' && at[0] <= '~')
        return !is_escape(at);
    if (!utf8)
        utf8 = newlocale(LC_CTYPE_MASK, "C.UTF-8", NULL);
    locale_t previous = uselocale(utf8);
    wchar_t character;
    ssize_t length = (ssize_t)mbrtowc(&character, at, strnlen(at, 4), &(mbstate_t){0});
    bool stands = length > 0 && may_stand(character);
    uselocale(previous);
    return stands ? length : 0;
}

static char *escape(const char *bytes, bool (*may_stand)(wchar_t))
{
    char *text = must(malloc(4 * strlen(bytes) + 1)), *out = text;
    while (*bytes) {
        size_t length = plain_length(bytes, may_stand);
        if (length == 0)
            out += sprintf(out, "\\x%02x", (unsigned char)*bytes++);
        while (length--)
            *out++ = *bytes++;
    }
    *out = '\0';
    return text;
}

char *escape_terminal(const char *bytes)
{
    return escape(bytes, is_printable);
}

void print_line(FILE *stream, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    auto_free char *line = text_vformat(format, arguments);
    va_end(arguments);
    auto_free char *safe = escape_terminal(line);
    fprintf(stream, "%s\n", safe);
}

char *escape_utf8(const char *bytes)
{
    return escape(bytes, is_unicode);
}

char *escape_undo(const char *text)
{
    char *bytes = text_copy(text), *out = bytes;
    for (; *text; text += is_escape(text) ? 4 : 1)
        *out++ = (char)(is_escape(text) ? strtol((char[]){text[2], text[3], 0}, NULL, 16) : *text);
    *out = '\0';
    return bytes;
}
