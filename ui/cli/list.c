/* `list`. */
#include <sys/param.h>

#include "base/clock.h"
#include "base/escape.h"
#include "base/json.h"
#include "base/words.h"
#include "ui/cli/command.h"
#include "workspace/ledger.h"
#include "workspace/snapshot.h"

struct row {
    const struct workspace *workspace;
    struct changes changes;
    int64_t size;
    bool live;
    struct strings snapshots;
};

static json_t *row_object(const struct row *row)
{
    const struct manifest *manifest = &row->workspace->manifest;
    return json_pack("{s:s, s:o, s:o, s:o, s:I, s:b, s:I, s:I, s:o, s:b}", "name",
                     row->workspace->name, "path", json_from_bytes(row->workspace->path), "command",
                     json_from_strings(&manifest->command), "directory",
                     json_from_bytes(manifest->directory), "started",
                     (json_int_t)(manifest->started / SECOND), "live", row->live, "changes",
                     (json_int_t)changes_count_shown(&row->changes), "size_bytes",
                     (json_int_t)row->size, "snapshots", json_from_strings(&row->snapshots),
                     "may_be_incomplete", workspace_may_be_incomplete(row->workspace));
}

#define ROW_FORMAT "%-*s  %-14s  %8s  %7s  %.60s"

static void print_row(const struct row *row, int name_width)
{
    const struct manifest *manifest = &row->workspace->manifest;
    auto_free char *command = strings_as_command(&manifest->command);
    char age[sizeof(struct words) + 8], count[24];
    snprintf(age, sizeof age, "%s ago",
             words_duration(clock_read(CLOCK_REALTIME) - manifest->started).text);
    snprintf(count, sizeof count, "%zu", changes_count_shown(&row->changes));
    print_line(stdout, ROW_FORMAT, name_width, row->workspace->name, row->live ? "running" : age,
               count, words_size(row->size).text, command);
    auto_free char *snapshots = strings_join(&row->snapshots, ", ");
    if (row->snapshots.count)
        print_line(stdout, "  snapshots: %s", snapshots);
    if (workspace_may_be_incomplete(row->workspace))
        print_line(stdout, "  may be incomplete: it was not synced to disk before the last reboot");
}

/* One that has been committed is only a name, which keeps an older one from being the latest. */
static bool is_worth_listing(const struct row *row)
{
    return row->live || row->snapshots.count || changes_count_shown(&row->changes);
}

struct listing {
    json_t *json; /* or NULL for a table */
    int name_width;
    size_t count;
};

static void add_row(struct listing *listing, const struct row *row)
{
    if (listing->count++ == 0 && !listing->json)
        print_line(stdout, ROW_FORMAT, listing->name_width, "WORKSPACE", "LAST RUN", "CHANGES",
                   "SIZE", "COMMAND");
    if (listing->json)
        json_array_append_new(listing->json, row_object(row));
    else
        print_row(row, listing->name_width);
}

static int list_one(const struct store *store, const char *name, struct listing *listing)
{
    struct error error;
    auto_workspace struct workspace workspace = WORKSPACE_CLOSED;
    struct row row = {&workspace};
    int status = 0;
    if (workspace_open(&workspace, store, name, &error) < 0 ||
        ledger_read(&workspace, &row.changes, &error) < 0) {
        /* A run that changed nothing may just have dropped it. */
        status = workspace.path && access(workspace.path, F_OK) < 0 ? 0 : error_report(&error);
    } else {
        row.live = workspace_is_in_use(&workspace);
        snapshot_list(&workspace, &row.snapshots);
        for (size_t i = 0; i < row.changes.count; i++)
            row.size += row.changes.items[i].new_mode ? row.changes.items[i].size : 0;
        if (is_worth_listing(&row)) {
            ledger_compare_with_host(&workspace, &row.changes);
            add_row(listing, &row);
        }
    }
    changes_free(&row.changes);
    strings_free(&row.snapshots);
    return status;
}

int command_list(struct invocation *invocation)
{
    struct error error;
    auto_strings struct strings names = {0};
    auto_json json_t *json = invocation->options.json ? json_array() : NULL;
    if (store_list(&invocation->store, &names, &error) < 0)
        return error_report(&error);

    int status = 0;
    struct listing listing = {json, strlen("WORKSPACE")};
    for (size_t i = 0; i < names.count; i++)
        listing.name_width = MAX(listing.name_width, (int)strlen(names.items[i]));
    for (size_t i = 0; i < names.count; i++)
        status |= list_one(&invocation->store, names.items[i], &listing);
    if (json)
        json_print(stdout, json);
    else if (!listing.count)
        say("there are no workspaces");
    return status;
}
