/* The one place that puts text on the screen, and makes it safe to; and the themes. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "policy/policy.h"
#include "shm/record.h"

/* The first few are the levels of rows. */
enum style {
    STYLE_BAR = LEVEL_LIMIT,
    STYLE_CHOSEN,
    STYLE_TITLE,
    STYLE_GRAPH,
    STYLE_ALARM,
    STYLE_LIMIT,
};

struct box {
    int top, left, height, width;
};

void draw_set_theme(enum theme theme);
bool draw_has_colour(void);

/* The colour pair for two of the terminal's colours; -1 is the theme's. */
int draw_pair(int foreground, int background);

/* How many columns a text takes once it is made safe. */
int draw_width(const char *text);

/* Fills `width` columns, and cuts the text to them with a mark. */
void draw_text(int row, int column, int width, int style, const char *text);

/* A copy, with ~ for the home directory in each path. */
char *draw_shorten_home(const char *text);

/* A rule across the top of a box, with a title. Returns the rest of the box. */
struct box draw_title(struct box box, const char *title);

/* Bars for the last values that fit, scaled to `most`. */
void draw_graph(struct box box, const int64_t *values, size_t count, int64_t most);

/* Text of many lines, wrapped, from line `*first`, which is kept within it. */
void draw_page(struct box box, const char *text, bool is_diff, int *first);
