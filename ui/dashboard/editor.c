#include "ui/dashboard/editor.h"

#include <curses.h>
#include <limits.h>
#include <sys/ttydefaults.h>
#include <wctype.h>

#include "base/memory.h"
#include "ui/dashboard/draw.h"

enum {
    LINE_LIMIT = 100000 /* the kernel takes no longer argument */
};

const char *editor_text(const struct editor *editor)
{
    return editor->text.size ? editor->text.data : "";
}

void editor_insert(struct editor *editor, const char *text)
{
    if (editor->text.size + strlen(text) > LINE_LIMIT)
        return;
    auto_free char *rest = text_copy(editor_text(editor) + editor->cursor);
    editor->text.size = editor->cursor;
    buffer_add(&editor->text, bytes_of(text));
    editor->cursor = editor->text.size;
    buffer_add(&editor->text, bytes_of(rest));
}

void editor_set(struct editor *editor, const char *text)
{
    editor->text.size = editor->cursor = 0;
    editor_insert(editor, text);
}

static void erase_to(struct editor *editor, size_t other)
{
    size_t from = other < editor->cursor ? other : editor->cursor,
           to = other + editor->cursor - from;
    if (from == to)
        return;
    memmove(editor->text.data + from, editor->text.data + to, editor->text.size - to + 1);
    editor->text.size -= to - from;
    editor->cursor = from;
}

/* The start of the character before or after the cursor. */
static size_t neighbour(const struct editor *editor, int step)
{
    size_t at = editor->cursor;
    do
        at += (step < 0 ? at > 0 : at < editor->text.size) ? step : 0;
    while (at && (editor_text(editor)[at] & 0xc0) == 0x80);
    return at;
}

static size_t word_start(const struct editor *editor)
{
    size_t at = editor->cursor;
    while (at && editor->text.data[at - 1] == ' ')
        at--;
    while (at && editor->text.data[at - 1] != ' ')
        at--;
    return at;
}

static void recall(struct editor *editor, int step)
{
    if (step > 0 ? editor->recalled == editor->earlier.count : !editor->recalled)
        return;
    editor->recalled += step;
    editor_set(editor, editor->recalled
                           ? editor->earlier.items[editor->earlier.count - editor->recalled]
                           : "");
}

static wint_t as_control_key(wint_t function)
{
    static const wint_t keys[][2] = {{KEY_LEFT, CTRL('B')}, {KEY_RIGHT, CTRL('F')},
                                     {KEY_HOME, CTRL('A')}, {KEY_END, CTRL('E')},
                                     {KEY_UP, CTRL('P')},   {KEY_DOWN, CTRL('N')},
                                     {KEY_DC, CTRL('D')},   {KEY_BACKSPACE, CTRL('H')}};
    for (size_t i = 0; i < COUNT_OF(keys); i++)
        if (keys[i][0] == function)
            return keys[i][1];
    return 0;
}

bool editor_take_key(struct editor *editor, wint_t key, bool is_function)
{
    char bytes[MB_LEN_MAX + 1] = "";
    switch (key = is_function ? as_control_key(key) : key) {
    case CTRL('A'):
    case CTRL('E'):
        editor->cursor = key == CTRL('A') ? 0 : editor->text.size;
        return true;
    case CTRL('B'):
    case CTRL('F'):
        editor->cursor = neighbour(editor, key == CTRL('B') ? -1 : 1);
        return true;
    case CTRL('P'):
    case CTRL('N'):
        recall(editor, key == CTRL('P') ? 1 : -1);
        return true;
    case CTRL('H'):
    case CTRL('D'):
    case CERASE:
        erase_to(editor, neighbour(editor, key == CTRL('D') ? 1 : -1));
        return true;
    case CTRL('U'):
    case CTRL('K'):
    case CTRL('W'):
        erase_to(editor, key == CTRL('U')   ? 0
                         : key == CTRL('K') ? editor->text.size
                                            : word_start(editor));
        return true;
    default:
        if (!iswprint(key) || wctomb(bytes, (wchar_t)key) < 0)
            return false;
        editor_insert(editor, bytes);
        return true;
    }
}

char *editor_take_line(struct editor *editor)
{
    char *line = text_copy(editor_text(editor));
    struct strings *earlier = &editor->earlier;
    if (line[0] && (!earlier->count || !text_equal(earlier->items[earlier->count - 1], line)))
        strings_add(earlier, line);
    editor->recalled = 0;
    editor_set(editor, "");
    return line;
}

int editor_draw(const struct editor *editor, int row, int column, int width)
{
    size_t start = editor->cursor > 4 * (size_t)width ? editor->cursor - 4 * (size_t)width : 0;
    auto_free char *before = must(strndup(editor_text(editor), editor->cursor));
    while (before[start] && ((before[start] & 0xc0) == 0x80 || draw_width(before + start) >= width))
        start++;
    draw_text(row, column, width, LEVEL_PLAIN, editor_text(editor) + start);
    return column + draw_width(before + start);
}
