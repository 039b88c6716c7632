/* A libFuzzer target for the console: whatever a program writes, at whatever sizes, libvterm
 * neither crashes nor hangs behind the sieve. A libvterm that is built with the sanitizers shows
 * more. */
#include <locale.h>
#include <stdlib.h>

#include "base/memory.h"
#include "tests/fuzz/fuzz.h"
#include "ui/dashboard/console.h"

/* These bytes are no part of UTF-8. Each takes the one after it as its argument. */
enum {
    RESIZE = 0xf8,
    PIECE,
    TIDY,
    CLEAR,
    SAY,
    SPLIT,
};

/* So that a run with no corpus gets to the odd corners at once. */
// clang-format off
static const char *const pieces[] = {
    "\033[", "\033[?", "\033]", "\033P$q", "\033\\", "\0337", "\0338", "\033c", "\033#6", "\033(0",
    "\033[?1049h", "\033[?1049l", "\033[?69h", "\033[?6h", "\033[?7l", "\033[4h", "\033[3;5r",
    "\033[7;9s", "\033[99;99H", "\033[38;5;", "\033[48:2:", "\033[9b", "1;1;1;1;1;1;1;", "9999",
    "\r\n\n\n\n\n\n\n", "twenty columns wide.", "\u65e5", "\u0301", "\u3099", "\xc2\x85",
    "\U0001f600",
};
// clang-format on

static void obey(struct console *console, uint8_t order, uint8_t argument)
{
    /* The dashboard never makes it smaller than 6 by 60. */
    if (order == RESIZE)
        console_resize(console, 2 + argument % 16, 4 + argument / 16 * 3);
    else if (order == PIECE)
        console_write(console, bytes_of(pieces[argument % COUNT_OF(pieces)]));
    else if (order == TIDY)
        console_tidy(console);
    else if (order == CLEAR)
        console_clear(console);
    else if (order == SAY)
        console_say(console, "%s", pieces[argument % COUNT_OF(pieces)]);
}

static void check_cursor(const struct console *console)
{
    VTermPos cursor;
    console_find_cursor(console, (struct box){0}, &cursor);
    if (cursor.row < 0 || cursor.row >= console->rows || cursor.col < 0 ||
        cursor.col >= console->columns)
        abort();
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static FILE *nowhere;
    if (!nowhere) {
        nowhere = must(fopen("/dev/null", "we"));
        must(setlocale(LC_CTYPE, "C.UTF-8"));
    }
    struct console console = {0};
    console_open(&console, 8, 20);
    for (struct bytes input = {(const char *)data, size}; input.size;) {
        size_t plain = 0;
        while (plain < input.size &&
               ((uint8_t)input.data[plain] < RESIZE || (uint8_t)input.data[plain] > SPLIT))
            plain++;
        console_write(&console, bytes_take(&input, plain));
        check_cursor(&console);
        uint8_t order = bytes_take_number(&input, 1);
        obey(&console, order, bytes_take_number(&input, 1));
        check_cursor(&console);
    }
    console_print(&console, nowhere);
    console_close(&console);
    return 0;
}
