#include "ui/dashboard/table.h"

#include <sys/param.h>

#include "base/memory.h"

enum {
    SETTLED_LIMIT = 2000
};

void table_add(struct table *table, const struct record_row *row)
{
    struct row *added = array_push(table);
    *added =
        (struct row){(uint64_t)row->level < LEVEL_LIMIT ? row->level : LEVEL_PLAIN, row->number,
                     bytes_copy_or_null(row->key), .detail = bytes_copy(row->detail)};
    bytes_split(row->cells, &added->cells);
}

static void remove_rows(struct table *table, size_t first, size_t end)
{
    for (size_t i = first; i < end; i++) {
        free(table->items[i].key);
        free(table->items[i].detail);
        strings_free(&table->items[i].cells);
    }
    if (end < table->count)
        memmove(table->items + first, table->items + end,
                (table->count - end) * sizeof *table->items);
    table->count -= end - first;
}

void table_replace(struct table *table, struct table *fresh)
{
    remove_rows(table, table->settled, table->count);
    for (size_t i = 0; i < fresh->count; i++)
        *array_push(table) = fresh->items[i];
    fresh->count = 0;
}

void table_settle(struct table *table)
{
    remove_rows(table, 0, table->count > SETTLED_LIMIT ? table->count - SETTLED_LIMIT : 0);
    table->settled = table->count;
}

void table_clear(struct table *table)
{
    remove_rows(table, table->settled = 0, table->count);
}

/* Without a row, the heading. */
static void draw_row(struct box box, int line, const struct row *row, const struct column *columns,
                     int style)
{
    int left = box.left, end = box.left + box.width;
    for (const struct column *column = columns; column->title && left < end; column++) {
        const char *text = !row ? column->title
                           : (size_t)column->cell < row->cells.count
                               ? row->cells.items[column->cell]
                               : "";
        int width = MIN(column->width ? abs(column->width) : INT32_MAX, end - left);
        auto_free char *placed =
            text_format("%*s", column->width < 0 ? width : 0,
                        row && row->is_marked && column == columns ? "*" : text);
        auto_free char *shorter = draw_shorten_home(placed);
        draw_text(line, left, width, style, shorter);
        draw_text(line, left + width, MIN(1, end - left - width), style, "");
        left += width + 1;
    }
}

void table_draw(struct box box, const struct row *const *rows, size_t count,
                const struct column *columns, struct place *place)
{
    int height = box.height - !!place, first = 0;
    if (place) {
        place->chosen = MAX(MIN(place->chosen, (int)count - 1), 0);
        first = MIN(MAX(place->first, place->chosen - height + 1), place->chosen);
        place->first = first = MAX(MIN(first, (int)count - height), 0);
        draw_row(box, box.top++, NULL, columns, STYLE_TITLE);
    }
    for (int i = first; i < MIN((int)count, first + height); i++)
        draw_row(box, box.top + i - first, rows[i], columns,
                 place && i == place->chosen ? STYLE_CHOSEN : (int)rows[i]->level);
}
