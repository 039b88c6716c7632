/* `list`. */
#include <sys/param.h>

#include "base/clock.h"
#include "base/escape.h"
#include "base/json.h"
#include "base/words.h"
#include "ui/cli/command.h"
#include "workspace/scan.h"

struct row {
    const struct workspace *workspace;
    struct changes changes;
    int64_t size;
    bool live;
};

static json_t *row_object(const struct row *row)
{
    const struct manifest *manifest = &row->workspace->manifest;
    return json_pack("{s:s, s:o, s:o, s:o, s:I, s:b, s:I, s:I}", "name", row->workspace->name,
                     "path", json_from_bytes(row->workspace->path), "command",
                     json_from_strings(&manifest->command), "directory",
                     json_from_bytes(manifest->directory), "started",
                     (json_int_t)(manifest->started / SECOND), "live", row->live, "changes",
                     (json_int_t)row->changes.count, "size_bytes", (json_int_t)row->size);
}

#define ROW_FORMAT "%-*s  %-14s  %8s  %7s  %.60s"

static void print_row(const struct row *row, int name_width)
{
    const struct manifest *manifest = &row->workspace->manifest;
    auto_free char *command = strings_as_command(&manifest->command);
    char age[sizeof(struct words) + 8], count[24];
    snprintf(age, sizeof age, "%s ago",
             words_duration(clock_read(CLOCK_REALTIME) - manifest->started).text);
    snprintf(count, sizeof count, "%zu", row->changes.count);
    print_line(stdout, ROW_FORMAT, name_width, row->workspace->name, row->live ? "running" : age,
               count, words_size(row->size).text, command);
}

static int list_one(const struct store *store, const char *name, int name_width, json_t *list)
{
    struct error error;
    auto_workspace struct workspace workspace = WORKSPACE_CLOSED;
    struct row row = {&workspace};
    int status = 0;
    if (workspace_open(&workspace, store, name, &error) < 0 ||
        scan_changes(&workspace, &row.changes, &error) < 0) {
        /* A run that changed nothing may just have dropped it. */
        status = workspace.path && access(workspace.path, F_OK) < 0 ? 0 : error_report(&error);
    } else {
        row.live = workspace_is_in_use(&workspace);
        for (size_t i = 0; i < row.changes.count; i++)
            row.size += row.changes.items[i].new_mode ? row.changes.items[i].size : 0;
        if (list)
            json_array_append_new(list, row_object(&row));
        else
            print_row(&row, name_width);
    }
    changes_free(&row.changes);
    return status;
}

int command_list(struct invocation *invocation)
{
    struct error error;
    auto_strings struct strings names = {0};
    auto_json json_t *list = invocation->options.json ? json_array() : NULL;
    if (store_list(&invocation->store, &names, &error) < 0)
        return error_report(&error);

    int status = 0, name_width = strlen("WORKSPACE");
    for (size_t i = 0; i < names.count; i++)
        name_width = MAX(name_width, (int)strlen(names.items[i]));
    if (!list && names.count)
        print_line(stdout, ROW_FORMAT, name_width, "WORKSPACE", "LAST RUN", "CHANGES", "SIZE",
                   "COMMAND");
    for (size_t i = 0; i < names.count; i++)
        status |= list_one(&invocation->store, names.items[i], name_width, list);
    if (list)
        json_print(stdout, list);
    else if (!names.count)
        say("there are no workspaces");
    return status;
}
