#include "workspace/outline.h"

#include "base/memory.h"
#include "base/path.h"
#include "base/words.h"
#include "workspace/startup.h"

static struct outline_row row_for(struct change *change, const char *home)
{
    struct outline_row row = {change, RANK_ORDINARY, .size = change->size};
    bool keeps_mode = (change->flags & CHANGE_RENAMED) && !(change->flags & CHANGE_MODE);
    mode_t gained =
        S_ISREG(change->new_mode) && !keeps_mode ? change->new_mode & ~change->old_mode : 0;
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
    if (S_ISDIR(top->old_mode) == S_ISDIR(top->new_mode) || !change_is_shown(top) ||
        (top->flags & CHANGE_RENAMED))
        return 0;
    return changes_subtree_end(changes, index) - index - 1;
}

/* A file that a renamed directory has carried to where it will be run is news, too. */
static void add_row(struct outline *rows, struct outline_row row)
{
    bool is_carried = row.change->flags & CHANGE_CARRIED;
    if (change_is_shown(row.change) ||
        (is_carried && row.rank == RANK_STARTUP && !strstr(row.change->from, "/.git/")))
        *array_push(rows) = row;
}

/* Adds the row for one tree, and returns the index of its last change. */
static size_t fold(struct outline *rows, const struct changes *changes, size_t index,
                   const char *home)
{
    size_t last = index + tree_size(changes, index);
    /* "/opt/a/b/" says more than "/opt/a/" when b is all there is in a. */
    while (change_kind(&changes->items[index]) == CHANGE_CREATED && index + 1 < last &&
           index + 1 + tree_size(changes, index + 1) == last)
        index++;

    struct outline_row tree = row_for(&changes->items[index], home);
    while (index++ < last) {
        struct outline_row row = row_for(&changes->items[index], home);
        if (row.change->flags & (CHANGE_NONE | CHANGE_MOVED_AWAY))
            continue;
        tree.folded++;
        tree.size = (off_t)((uint64_t)tree.size + row.size); /* a sparse file has any size */
        if (row.rank < RANK_EXECUTABLE || (row.change->flags & CHANGE_RENAMED))
            add_row(rows, row);
    }
    add_row(rows, tree);
    return last;
}

static int compare_rows(const void *a, const void *b)
{
    const struct outline_row *x = a, *y = b;
    if (x->rank != y->rank)
        return x->rank < y->rank ? -1 : 1;
    return (x->change > y->change) - (x->change < y->change);
}

void outline_make(struct outline *outline, const struct changes *changes, const char *home,
                  size_t fold_above)
{
    for (size_t i = 0; i < changes->count; i++) {
        if (tree_size(changes, i) > fold_above)
            i = fold(outline, changes, i, home);
        else
            add_row(outline, row_for(&changes->items[i], home));
    }
    if (outline->count)
        qsort(outline->items, outline->count, sizeof *outline->items, compare_rows);
}

static void add_type(struct strings *details, const struct change *change)
{
    mode_t mode = change_mode(change);
    if (change->old_mode && change->new_mode && (change->old_mode ^ change->new_mode) & S_IFMT)
        strings_take(details, text_format("%s, was a %s", change_type_name(mode),
                                          change_type_name(change->old_mode)));
    else if (!S_ISREG(mode) && !S_ISDIR(mode))
        strings_add(details, change_type_name(mode));
}

void outline_add_details(const struct outline_row *row, struct strings *details)
{
    static const struct {
        unsigned flag;
        const char *text;
    } flagged[] = {
        {CHANGE_OWNER, "new owner"},
        {CHANGE_ATTRIBUTES, "new attributes"},
        {CHANGE_TIME, "new time"},
        {CHANGE_RACED, "the real one changed too"},
        {CHANGE_TOO_DEEP, "path too long to look further"},
    };
    const struct change *change = row->change;
    bool renamed = change->flags & CHANGE_RENAMED;
    if (row->remark)
        strings_add(details, row->remark);
    add_type(details, change);
    if (renamed && !(change->flags & CHANGE_CARRIED) && (change->flags & CHANGE_CONTENT))
        strings_add(details, "edited");
    if (renamed && change->old_mode)
        strings_add(details, "replaces what was there");
    if (change->flags & CHANGE_MODE)
        strings_take(details, renamed ? text_format("new mode %o", change->new_mode & ALLPERMS)
                                      : text_format("mode %o to %o", change->old_mode & ALLPERMS,
                                                    change->new_mode & ALLPERMS));
    for (size_t i = 0; i < COUNT_OF(flagged); i++)
        if (change->flags & flagged[i].flag)
            strings_add(details, flagged[i].text);
}

char *outline_describe(const struct outline_row *row)
{
    const struct change *change = row->change;
    auto_strings struct strings details = {0};
    outline_add_details(row, &details);
    if (row->folded)
        strings_add(&details, words_count(row->folded, "entry", "entries").text);
    if (row->folded || S_ISREG(change_mode(change)))
        strings_add(&details, words_size(row->size).text);

    const char *slash = S_ISDIR(change_mode(change)) ? "/" : "";
    bool has_two_names = (change->flags & (CHANGE_RENAMED | CHANGE_CARRIED)) == CHANGE_RENAMED;
    auto_free char *from = has_two_names ? text_format("%s%s -> ", change->from, slash) : NULL;
    auto_free char *joined = strings_join(&details, ", ");
    return text_format("%-9s %s%s%s%s%s%s", change_verb(change), from ? from : "", change->path,
                       slash, details.count ? " (" : "", joined, details.count ? ")" : "");
}

char *outline_describe_stored(const struct outline_row *row, const struct workspace *workspace)
{
    auto_free char *line = outline_describe(row);
    if (!row->change->new_mode)
        return take_pointer(&line);
    auto_free char *stored = workspace_stored_path(workspace, row->change->path);
    return text_format("%s  stored at %s", line, stored);
}

void outline_free(struct outline *outline)
{
    free(outline->items);
    *outline = (struct outline){0};
}
