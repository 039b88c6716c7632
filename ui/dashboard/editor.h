/* One line that is being typed, and the ones before it. */
#pragma once

#include <wchar.h>

#include "base/bytes.h"

struct editor {
    struct buffer text;
    size_t cursor; /* in bytes */
    struct strings earlier;
    size_t recalled; /* how far back, or 0 */
};

const char *editor_text(const struct editor *editor);
void editor_set(struct editor *editor, const char *text);
void editor_insert(struct editor *editor, const char *text);

/* Takes a key as ncurses gives it. Returns whether it was one for editing. */
bool editor_take_key(struct editor *editor, wint_t key, bool is_function);

/* Empties it, and returns the line, which it remembers. */
char *editor_take_line(struct editor *editor);

/* Returns the cursor's column. */
int editor_draw(const struct editor *editor, int row, int column, int width);
