/* The terminal that programs see. Only its cells ever reach the real one. */
#pragma once

#include <vterm.h>
#include <wchar.h>

#include "ui/dashboard/draw.h"
#include "ui/dashboard/sieve.h"

enum {
    CONSOLE_LINES_KEPT = 1000
};

struct console {
    VTerm *terminal;
    VTermScreen *screen;
    struct sieve sieve;
    int rows, columns;
    bool shows_cursor;
    struct buffer typed; /* what is waiting to go to the program */

    struct kept_line {
        VTermScreenCell *cells;
        int length;
    } kept[CONSOLE_LINES_KEPT]; /* a circle of those that have scrolled off */
    size_t next_kept;
    int kept_count;
    int scrolled; /* how far back the user is looking */
};

void console_open(struct console *console, int rows, int columns);
void console_resize(struct console *console, int rows, int columns);
void console_write(struct console *console, struct bytes output);

/* A line of ours, on a line of its own, made safe. */
void console_say(struct console *console, const char *format, ...) PRINTF_LIKE(2);

/* Undoes the modes that a program has left. */
void console_tidy(struct console *console);
void console_clear(struct console *console);

/* Adds a key, as ncurses gives it, to `typed`. */
void console_type(struct console *console, wint_t key, bool is_function);

void console_draw(const struct console *console, struct box box);

/* Returns whether the cursor is to be shown, and gives its place on the screen. */
bool console_find_cursor(const struct console *console, struct box box, VTermPos *cursor);

/* All of its text. */
void console_print(const struct console *console, FILE *stream);

void console_close(struct console *console);
