/* The workspace's changes, as `shadow-os diff --json` lists them. */
#include <sys/param.h>
#include <sys/ttydefaults.h>

#include "base/clock.h"
#include "base/json.h"
#include "base/map.h"
#include "base/memory.h"
#include "base/words.h"
#include "ui/dashboard/jobs.h"
#include "ui/dashboard/views.h"

#define LIVE_INTERVAL SECOND

enum {
    ROW_LIMIT = 5000
};

static void add_change(struct table *table, const json_t *change, const struct map *marked)
{
    auto_free char *path = json_to_bytes(json_object_get(change, "path"));
    auto_free char *kind = json_to_bytes(json_object_get(change, "kind")),
                   *type = json_to_bytes(json_object_get(change, "type"));
    auto_strings struct strings details = {0};
    if (!path || !kind || !type)
        return;
    json_to_strings(json_object_get(change, "details"), &details);
    auto_free char *remarks = strings_join(&details, ", ");
    bool is_directory = text_equal(type, "directory");
    struct row *row = array_push(table);
    *row = (struct row){details.count                 ? LEVEL_WARNING
                        : text_equal(kind, "created") ? LEVEL_GOOD
                        : text_equal(kind, "deleted") ? LEVEL_BAD
                                                      : LEVEL_PLAIN,
                        0, text_copy(path), .detail = text_copy(""), map_find(marked, path)};
    strings_add(&row->cells, "");
    strings_add(&row->cells, kind);
    strings_add(
        &row->cells,
        is_directory ? "" : words_size(json_integer_value(json_object_get(change, "size"))).text);
    strings_take(&row->cells,
                 text_format("%s%s%s%s%s", path, is_directory ? "/" : "", details.count ? " (" : "",
                             remarks, details.count ? ")" : ""));
}

/* It has one change a line. */
static void take_list(struct dashboard *dashboard, struct query *query)
{
    struct table *table = &dashboard->feed.tables[TABLE_CHANGES];
    auto_map struct map marked = {0};
    for (size_t i = 0; i < table->count; i++)
        if (table->items[i].is_marked)
            map_add(&marked, table->items[i].key);
    table_clear(table);
    char *rest = query->output.data;
    for (const char *line; table->count < ROW_LIMIT && (line = strsep(&rest, "\n"));) {
        auto_json json_t *change = json_loads(line, JSON_DISABLE_EOF_CHECK, NULL);
        add_change(table, change, &marked);
    }
    if (table->count == ROW_LIMIT)
        dashboard_notify(dashboard, "these are the first %d changes; `diff --stat` sums up all",
                         ROW_LIMIT);
}

void files_refresh(struct dashboard *dashboard)
{
    static const char *const arguments[] = {"--json"};
    bool is_live = dashboard->feed.channel >= 0;
    if (dashboard->view != VIEW_FILES || !dashboard->workspace || dashboard->listing.child.pid ||
        dashboard->order.child.pid || clock_now() < dashboard->changes_due)
        return;
    dashboard->changes_due = is_live ? clock_now() + LIVE_INTERVAL : INT64_MAX;
    jobs_query(dashboard, &dashboard->listing, "diff", &(struct strings){(char **)arguments, 1},
               take_list);
}

static void show_diff(struct dashboard *dashboard, struct query *query)
{
    if (dashboard->view == VIEW_FILES)
        dashboard_show_page(dashboard, text_copy(query->output.data));
}

void files_open_diff(struct dashboard *dashboard)
{
    jobs_query(dashboard, &dashboard->listing, "diff",
               &(struct strings){&views_chosen_row(dashboard)->key, 1}, show_diff);
}

static void toggle_mark(struct dashboard *dashboard)
{
    struct row *row = views_chosen_row(dashboard);
    if (row && row->key)
        row->is_marked = !row->is_marked;
    views_move(dashboard, 1);
}

static void apply(struct dashboard *dashboard, const char *subcommand, const char *answer)
{
    if (strcasecmp(answer, "y") == 0 && !dashboard->order.child.pid)
        jobs_query(dashboard, &dashboard->order, subcommand, &dashboard->selection,
                   jobs_show_output);
}

static void commit(struct dashboard *dashboard, const char *answer)
{
    apply(dashboard, "commit", answer);
}

static void discard(struct dashboard *dashboard, const char *answer)
{
    apply(dashboard, "discard", answer);
}

/* The marked rows, or else the chosen one. */
static void ask_first(struct dashboard *dashboard, const char *verb,
                      void (*finish)(struct dashboard *, const char *))
{
    const struct table *table = &dashboard->feed.tables[TABLE_CHANGES];
    const struct row *chosen = views_chosen_row(dashboard);
    struct strings *selection = &dashboard->selection;
    strings_free(selection);
    for (size_t i = 0; i < table->count; i++)
        if (table->items[i].is_marked)
            strings_add(selection, table->items[i].key);
    if (!selection->count && chosen && chosen->key)
        strings_add(selection, chosen->key);
    if (selection->count)
        dashboard_inquire(
            dashboard,
            text_format("%s %s? (y/n) ", verb, words_count(selection->count, "path", "paths").text),
            true, finish);
}

static void ask_to_commit(struct dashboard *dashboard)
{
    ask_first(dashboard, "commit", commit);
}

static void ask_to_discard(struct dashboard *dashboard)
{
    ask_first(dashboard, "discard", discard);
}

const struct binding file_bindings[] = {
    {' ', "Space mark", toggle_mark},
    {CTRL('O'), "^O commit", ask_to_commit},
    {CTRL('X'), "^X discard", ask_to_discard},
    {0},
};
