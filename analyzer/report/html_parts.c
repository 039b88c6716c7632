#include "analyzer/report/html_parts.h"

#include "base/clock.h"
#include "base/escape.h"
#include "base/json.h"
#include "base/memory.h"

enum {
    LONGEST_TEXT = 1000,
    LONGEST_SECONDS = 1000000000
};

const char *text_of(const json_t *string)
{
    return json_is_string(string) ? json_string_value(string) : "";
}

const char *text_at(const json_t *object, const char *key)
{
    return text_of(json_object_get(object, key));
}

double number_at(const json_t *object, const char *key)
{
    return json_number_value(json_object_get(object, key));
}

long long integer_at(const json_t *object, const char *key)
{
    return json_integer_value(json_object_get(object, key));
}

size_t count_at(const json_t *object, const char *key)
{
    return json_array_size(json_object_get(object, key));
}

char *command_of(const json_t *argv)
{
    auto_strings struct strings words = {0};
    json_to_strings(argv, &words);
    auto_free char *command = strings_as_command(&words);
    return escape_utf8(command);
}

const char *tone_of(const json_t *finding)
{
    static const char *const tones[] = {"critical", "high", "medium", "low"};
    for (size_t i = 0; i < COUNT_OF(tones); i++)
        if (text_equal(text_at(finding, "severity"), tones[i]))
            return tones[i];
    return "info";
}

struct words words_seconds(double seconds)
{
    return words_duration(seconds > 0 && seconds < LONGEST_SECONDS ? (int64_t)(seconds * SECOND)
                                                                   : 0);
}

size_t character_start(const char *text, size_t offset)
{
    while (offset && (text[offset] & 0xc0) == 0x80)
        offset--;
    return offset;
}

static void write_escaped(FILE *stream, const char *text)
{
    static const char *const entities[] = {
        ['"'] = "&quot;", ['&'] = "&amp;", ['\''] = "&#39;", ['<'] = "&lt;", ['>'] = "&gt;",
    };
    auto_free char *bytes = escape_undo(text);
    auto_free char *printable = escape_terminal(bytes);
    for (const unsigned char *at = (unsigned char *)printable; *at; at++)
        if (*at < COUNT_OF(entities) && entities[*at])
            fputs(entities[*at], stream);
        else
            fputc(*at, stream);
}

void html_text(FILE *stream, const char *text)
{
    static const char nul[] = "\\x00";
    size_t length = character_start(text, strnlen(text, LONGEST_TEXT));
    auto_free char *start = bytes_copy((struct bytes){text, length});

    /* A payload may hold NULs, at which the unescaped string would end. */
    char *part = start;
    for (char *end; (end = strstr(part, nul)); part = end + strlen(nul)) {
        *end = '\0';
        write_escaped(stream, part);
        fputs(nul, stream);
    }
    write_escaped(stream, part);
    if (text[length])
        fputs("&hellip;", stream);
}

void html_element(FILE *stream, const char *tag, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    auto_free char *text = text_vformat(format, arguments);
    va_end(arguments);
    fprintf(stream, "<%s>", tag);
    html_text(stream, text);
    fprintf(stream, "</%.*s>\n", (int)strcspn(tag, " "), tag);
}

void html_badge(FILE *stream, const char *tone, const char *text)
{
    auto_free char *tag = text_format("span class='badge %s'", tone);
    html_element(stream, tag, "%s", text);
}

void html_open_section(FILE *stream, const char *id, const char *title)
{
    fprintf(stream, "<section id='%s'>\n<h2>%s</h2>\n", id, title);
}

void html_close_section(FILE *stream)
{
    fputs("</section>\n", stream);
}

void html_more(FILE *stream, size_t count, size_t shown)
{
    if (count > shown)
        html_element(stream, "p class='more'", "and %zu more, in the JSON report", count - shown);
}

static void write_items(FILE *stream, const char *tag, const json_t *items, html_item_writer *write)
{
    for (size_t i = 0; i < json_array_size(items) && i < HTML_MOST_ROWS; i++) {
        fprintf(stream, "<%s>", tag);
        write(stream, json_array_get(items, i));
        fprintf(stream, "</%s>\n", tag);
    }
}

void html_list(FILE *stream, const char *class, const json_t *items, html_item_writer *write)
{
    if (!json_array_size(items))
        return;
    fprintf(stream, "<ul class='%s'>\n", class);
    write_items(stream, "li", items, write);
    fputs("</ul>\n", stream);
    html_more(stream, json_array_size(items), HTML_MOST_ROWS);
}

void html_table(FILE *stream, const char *const *headings, const json_t *rows,
                html_item_writer *write)
{
    if (!json_array_size(rows))
        return;
    fputs("<div class='scroll'><table>\n<tr>", stream);
    for (; *headings; headings++)
        html_element(stream, "th", "%s", *headings);
    fputs("</tr>\n", stream);
    write_items(stream, "tr", rows, write);
    fputs("</table></div>\n", stream);
    html_more(stream, json_array_size(rows), HTML_MOST_ROWS);
}

void html_plain_item(FILE *stream, const json_t *string)
{
    html_text(stream, text_of(string));
}

void html_code_item(FILE *stream, const json_t *string)
{
    html_element(stream, "code", "%s", text_of(string));
}
