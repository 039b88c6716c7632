#include "ui/dashboard/console.h"

#include <curses.h>
#include <limits.h>
#include <sys/param.h>
#include <wctype.h>

#include "base/escape.h"
#include "base/memory.h"

enum {
    TYPED_LIMIT = 1 << 20
};

static const VTermScreenCell blank = {
    .width = 1, .fg = {VTERM_COLOR_DEFAULT_FG}, .bg = {VTERM_COLOR_DEFAULT_BG}};

/* The line that scrolled off `age` lines ago, from 1. */
static struct kept_line *kept_line(const struct console *console, int age)
{
    return (struct kept_line *)&console
        ->kept[(console->next_kept + CONSOLE_LINES_KEPT - age) % CONSOLE_LINES_KEPT];
}

static int keep_line(int length, const VTermScreenCell *cells, void *context)
{
    struct console *console = context;
    struct kept_line *line = kept_line(console, 0);
    while (length && !cells[length - 1].chars[0])
        length--;
    line->cells = must(reallocarray(line->cells, length + 1, sizeof *cells));
    memcpy(line->cells, cells, (line->length = length) * sizeof *cells);
    console->next_kept++;
    console->kept_count = MIN(console->kept_count + 1, CONSOLE_LINES_KEPT);
    console->scrolled = console->scrolled ? MIN(console->scrolled + 1, console->kept_count) : 0;
    return true;
}

static int give_line_back(int length, VTermScreenCell *cells, void *context)
{
    struct console *console = context;
    const struct kept_line *line = kept_line(console, 1);
    if (!console->kept_count)
        return false;
    for (int i = 0; i < length; i++)
        cells[i] = i < line->length && i + line->cells[i].width <= length ? line->cells[i] : blank;
    console->next_kept--;
    console->kept_count--;
    console->scrolled = 0;
    return true;
}

static int note_property(VTermProp property, VTermValue *value, void *context)
{
    if (property == VTERM_PROP_CURSORVISIBLE)
        ((struct console *)context)->shows_cursor = value->boolean;
    return true;
}

static void keep_typed(const char *bytes, size_t size, void *context)
{
    struct console *console = context;
    if (console->typed.size < TYPED_LIMIT)
        buffer_add(&console->typed, (struct bytes){bytes, size});
}

void console_open(struct console *console, int rows, int columns)
{
    static const VTermScreenCallbacks callbacks = {
        .settermprop = note_property, .sb_pushline = keep_line, .sb_popline = give_line_back};
    console->terminal = must(vterm_new(console->rows = rows, console->columns = columns));
    vterm_set_utf8(console->terminal, true);
    vterm_output_set_callback(console->terminal, keep_typed, console);
    console->screen = vterm_obtain_screen(console->terminal);
    vterm_screen_set_callbacks(console->screen, &callbacks, console);
    vterm_screen_enable_altscreen(console->screen, true);
    vterm_screen_reset(console->screen, true);
}

static void write_own(struct console *console, const char *sequences)
{
    vterm_input_write(console->terminal, sequences, strlen(sequences));
}

static VTermPos cursor_of(const struct console *console)
{
    VTermPos cursor;
    vterm_state_get_cursorpos(vterm_obtain_state(console->terminal), &cursor);
    return cursor;
}

/* Without touching the saved cursor, which a full-screen program goes back to when it ends. */
static void drop_margins(struct console *console)
{
    VTermPos cursor = cursor_of(console);
    auto_free char *sequences = text_format("\033[r\033[%d;%dH", cursor.row + 1, cursor.col + 1);
    write_own(console, sequences);
}

void console_resize(struct console *console, int rows, int columns)
{
    if (rows == console->rows && columns == console->columns)
        return;
    drop_margins(console);
    vterm_set_size(console->terminal, console->rows = rows, console->columns = columns);
    write_own(console, SIEVE_CONFINE_CURSOR);
}

void console_write(struct console *console, struct bytes output)
{
    auto_buffer struct buffer passed = {0};
    sieve_pass(&console->sieve, output, &passed);
    vterm_input_write(console->terminal, passed.data, passed.size);
}

void console_say(struct console *console, const char *format, ...)
{
    auto_buffer struct buffer passed = {0};
    va_list arguments;
    va_start(arguments, format);
    auto_free char *line = text_vformat(format, arguments), *safe = escape_terminal(line);
    va_end(arguments);
    write_own(console, cursor_of(console).col ? "\r\n" : "");
    sieve_pass(&(struct sieve){0}, bytes_of(safe), &passed);
    vterm_input_write(console->terminal, passed.data, passed.size);
    write_own(console, "\r\n");
    console->scrolled = 0;
}

void console_tidy(struct console *console)
{
    console->sieve = (struct sieve){0};
    console->typed.size = 0;
    write_own(
        console,
        "\033[?1047l\0337\033[r\0338\033[m\033(B\017\033[?1l\033[?7h\033[4l\033[?25h\033[?2004l");
}

void console_clear(struct console *console)
{
    write_own(console, "\033[H\033[2J");
    console->kept_count = console->scrolled = 0;
}

void console_type(struct console *console, wint_t key, bool is_function)
{
    static const struct {
        wint_t key;
        VTermKey name;
    } keys[] = {{KEY_UP, VTERM_KEY_UP},
                {KEY_DOWN, VTERM_KEY_DOWN},
                {KEY_LEFT, VTERM_KEY_LEFT},
                {KEY_RIGHT, VTERM_KEY_RIGHT},
                {KEY_HOME, VTERM_KEY_HOME},
                {KEY_END, VTERM_KEY_END},
                {KEY_PPAGE, VTERM_KEY_PAGEUP},
                {KEY_NPAGE, VTERM_KEY_PAGEDOWN},
                {KEY_IC, VTERM_KEY_INS},
                {KEY_DC, VTERM_KEY_DEL},
                {KEY_BACKSPACE, VTERM_KEY_BACKSPACE},
                {KEY_ENTER, VTERM_KEY_ENTER}};
    char bytes[MB_LEN_MAX];
    console->scrolled = 0;
    for (size_t i = 0; is_function && i < COUNT_OF(keys); i++) {
        if (keys[i].key == key) {
            vterm_keyboard_key(console->terminal, keys[i].name, VTERM_MOD_NONE);
            return;
        }
    }
    /* The rest are the same on most terminals, so they go on as they came. */
    auto_free char *sequence = is_function ? keybound((int)key, 0) : NULL;
    int length = is_function ? 0 : wctomb(bytes, (wchar_t)key);
    keep_typed(sequence ? sequence : bytes, sequence ? strlen(sequence) : (size_t)MAX(length, 0),
               console);
}

/* Rows above the screen have negative numbers. */
static VTermScreenCell cell_at(const struct console *console, int row, int column)
{
    VTermScreenCell cell = blank;
    const struct kept_line *line = row < 0 ? kept_line(console, -row) : NULL;
    if (!line)
        vterm_screen_get_cell(console->screen, (VTermPos){row, column}, &cell);
    return line && column < line->length ? line->cells[column] : cell;
}

static void cell_text(const VTermScreenCell *cell, wchar_t text[CCHARW_MAX + 1])
{
    size_t length = 1;
    text[0] = iswprint(cell->chars[0]) && wcwidth((wchar_t)cell->chars[0]) == cell->width
                  ? (wchar_t)cell->chars[0]
              : cell->chars[0] ? L'?'
                               : L' ';
    for (size_t i = 1; cell->chars[0] && i < CCHARW_MAX && cell->chars[i]; i++)
        if (wcwidth((wchar_t)cell->chars[i]) == 0 &&
            (cell->chars[i] < 0x2000 || cell->chars[i] > 0x206f))
            text[length++] = (wchar_t)cell->chars[i];
    text[length] = L'\0';
}

static int colour_number(const struct console *console, VTermColor colour)
{
    if (colour.type & VTERM_COLOR_DEFAULT_MASK)
        return -1;
    if (VTERM_COLOR_IS_INDEXED(&colour) && (colour.indexed.idx < COLORS || colour.indexed.idx < 16))
        return colour.indexed.idx % MAX(COLORS, 1);
    vterm_screen_convert_color_to_rgb(console->screen, &colour);
    if (COLORS >= 256)
        return 16 + 36 * (colour.rgb.red / 43) + 6 * (colour.rgb.green / 43) + colour.rgb.blue / 43;
    return (colour.rgb.red > 127) | (colour.rgb.green > 127) << 1 | (colour.rgb.blue > 127) << 2;
}

void console_draw(const struct console *console, struct box box)
{
    for (int row = 0; row < MIN(box.height, console->rows); row++) {
        for (int column = 0; column < MIN(box.width, console->columns); column++) {
            VTermScreenCell cell = cell_at(console, row - console->scrolled, column);
            wchar_t text[CCHARW_MAX + 1];
            cell_text(&cell, text);
            int pair = draw_pair(colour_number(console, cell.fg), colour_number(console, cell.bg));
            attr_set((cell.attrs.bold ? A_BOLD : 0) | (cell.attrs.underline ? A_UNDERLINE : 0) |
                         (cell.attrs.italic ? A_ITALIC : 0) | (cell.attrs.reverse ? A_REVERSE : 0),
                     0, &pair);
            mvaddwstr(box.top + row, box.left + column, text);
            column += cell.width == 2;
        }
    }
}

bool console_find_cursor(const struct console *console, struct box box, VTermPos *cursor)
{
    *cursor = cursor_of(console);
    *cursor = (VTermPos){box.top + cursor->row, box.left + cursor->col};
    return console->shows_cursor && !console->scrolled;
}

void console_print(const struct console *console, FILE *stream)
{
    for (int row = -console->kept_count; row < cursor_of(console).row + !!cursor_of(console).col;
         row++) {
        int length = row < 0 ? kept_line(console, -row)->length : console->columns;
        while (length && !cell_at(console, row, length - 1).chars[0])
            length--;
        for (int column = 0; column < length; column++) {
            VTermScreenCell cell = cell_at(console, row, column);
            wchar_t text[CCHARW_MAX + 1];
            cell_text(&cell, text);
            fprintf(stream, "%ls", text);
            column += cell.width == 2;
        }
        fputc('\n', stream);
    }
}

void console_close(struct console *console)
{
    vterm_free(console->terminal);
    buffer_free(&console->typed);
    for (size_t i = 0; i < CONSOLE_LINES_KEPT; i++)
        free(console->kept[i].cells);
}
