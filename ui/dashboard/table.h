/* Rows of text in columns, with one of them chosen. */
#pragma once

#include "ui/dashboard/draw.h"

struct row {
    enum level level;
    int64_t number;
    char *key; /* or NULL */
    struct strings cells;
    char *detail;
    bool is_marked;
};

struct table {
    struct row *items;
    size_t count;
    size_t settled; /* how many of the first are from earlier runs */
};

/* A negative width sets it to the right, and 0 takes what is left. The list ends with no title. */
struct column {
    const char *title;
    int width;
    int cell;
};

struct place {
    int chosen, first;
};

void table_add(struct table *table, const struct record_row *row);

/* Puts the rows of `fresh` after the settled ones, in place of the others. */
void table_replace(struct table *table, struct table *fresh);

/* Keeps the rows for good, or as many of the last as there is room for. */
void table_settle(struct table *table);
void table_clear(struct table *table);

/* Without a place, it has no heading and no chosen row. */
void table_draw(struct box box, const struct row *const *rows, size_t count,
                const struct column *columns, struct place *place);
