#include "workspace/outline.h"

#include "base/memory.h"
#include "base/path.h"
#include "base/words.h"
#include "workspace/startup.h"

static struct outline_row row_for(const struct change *change, const char *home)
{
    struct outline_row row = {change, RANK_ORDINARY, .size = change->size};
    mode_t gained = S_ISREG(change->new_mode) ? change->new_mode & ~change->old_mode : 0;
    if (change->flags & CHANGE_SECRET) {
        row.rank = RANK_SECRET;
        row.remark = "in place of a hidden secret";
    } else if ((row.remark = startup_kind(change, home))) {
        row.rank = RANK_STARTUP;
    } else if (gained & (S_ISUID | S_ISGID)) {
        row.rank = RANK_STARTUP;
        row.remark = gained & S_ISUID ? "setuid" : "setgid";
    } else if (gained & S_IXUSR) {
        row.rank = RANK_EXECUTABLE;
        row.remark = "executable";
    }
    return row;
}

/* How many of the changes that follow lie in this one, if it is a whole tree that came or went. */
static size_t tree_size(const struct changes *changes, size_t index)
{
    const struct change *top = &changes->items[index];
    if (S_ISDIR(top->old_mode) == S_ISDIR(top->new_mode))
        return 0;
    /* They are consecutive, so the end can be found by halving. */
    size_t low = index + 1, high = changes->count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (path_is_within(changes->items[middle].path, top->path))
            low = middle + 1;
        else
            high = middle;
    }
    return low - index - 1;
}

/* Adds the row for one tree, and returns the index of its last change. */
static size_t fold(struct outline *rows, const struct changes *changes, size_t index,
                   const char *home)
{
    size_t last = index + tree_size(changes, index);
    /* "/opt/a/b/" says more than "/opt/a/" when b is all there is in a. */
    while (change_kind(&changes->items[index]) != CHANGE_MODIFIED && index + 1 < last &&
           index + 1 + tree_size(changes, index + 1) == last)
        index++;

    struct outline_row tree = row_for(&changes->items[index], home);
    tree.folded = last - index;
    while (index++ < last) {
        struct outline_row row = row_for(&changes->items[index], home);
        tree.size += row.size;
        if (row.rank < RANK_EXECUTABLE)
            *array_push(rows) = row;
    }
    *array_push(rows) = tree;
    return last;
}

void outline_make(struct outline *outline, const struct changes *changes, const char *home,
                  size_t fold_above)
{
    auto_outline struct outline rows = {0};
    for (size_t i = 0; i < changes->count; i++) {
        if (tree_size(changes, i) > fold_above)
            i = fold(&rows, changes, i, home);
        else
            *array_push(&rows) = row_for(&changes->items[i], home);
    }
    for (enum rank rank = 0; rank < RANK_LIMIT; rank++)
        for (size_t i = 0; i < rows.count; i++)
            if (rows.items[i].rank == rank)
                *array_push(outline) = rows.items[i];
}

static void add_details(struct strings *details, const struct outline_row *row)
{
    const struct change *change = row->change;
    mode_t mode = change_mode(change);
    if (row->remark)
        strings_add(details, row->remark);
    if (change->old_mode && change->new_mode && (change->old_mode ^ change->new_mode) & S_IFMT)
        strings_take(details, text_format("%s, was a %s", change_type_name(mode),
                                          change_type_name(change->old_mode)));
    else if (!S_ISREG(mode) && !S_ISDIR(mode))
        strings_add(details, change_type_name(mode));
    if (change->flags & CHANGE_MODE)
        strings_take(details, text_format("mode %o to %o", change->old_mode & ALLPERMS,
                                          change->new_mode & ALLPERMS));
    if (change->flags & CHANGE_OWNER)
        strings_add(details, "new owner");
    if (change->flags & CHANGE_ATTRIBUTES)
        strings_add(details, "new attributes");
    if (change->flags & CHANGE_TOO_DEEP)
        strings_add(details, "path too long to look further");
    if (row->folded)
        strings_add(details, words_count(row->folded, "entry", "entries").text);
    if (row->folded || S_ISREG(mode))
        strings_add(details, words_size(row->size).text);
}

char *outline_describe(const struct outline_row *row)
{
    auto_strings struct strings details = {0};
    add_details(&details, row);
    auto_free char *joined = strings_join(&details, ", ");
    return text_format("%-9s %s%s%s%s%s", change_kind_names[change_kind(row->change)],
                       row->change->path, S_ISDIR(change_mode(row->change)) ? "/" : "",
                       details.count ? " (" : "", joined, details.count ? ")" : "");
}

void outline_free(struct outline *outline)
{
    free(outline->items);
    *outline = (struct outline){0};
}
