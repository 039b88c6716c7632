/* `diff`. */
#include "base/escape.h"
#include "base/json.h"
#include "base/memory.h"
#include "ui/chosen.h"
#include "ui/cli/command.h"
#include "ui/cli/helper.h"
#include "workspace/outline.h"

static json_t *mode_or_null(mode_t mode)
{
    return mode ? json_sprintf("%04o", mode & ALLPERMS) : json_null();
}

static json_t *row_object(const struct outline_row *row, const struct workspace *workspace)
{
    const struct change *change = row->change;
    auto_strings struct strings details = {0};
    auto_free char *stored =
        change->new_mode ? workspace_stored_path(workspace, change->path) : NULL;
    outline_add_details(row, &details);
    return json_pack("{s:o, s:s, s:o, s:s, s:o, s:o, s:I, s:o, s:o}", "path",
                     json_from_bytes(change->path), "kind", change_verb(change), "from",
                     json_from_bytes(change->flags & CHANGE_RENAMED ? change->from : NULL), "type",
                     change_type_name(change_mode(change)), "old_mode",
                     mode_or_null(change->old_mode), "new_mode", mode_or_null(change->new_mode),
                     "size", (json_int_t)change->size, "stored", json_from_bytes(stored), "details",
                     json_from_strings(&details));
}

/* One at a time, since a whole document would take a kilobyte of memory for each. */
static void print_json(const struct outline *outline, const struct workspace *workspace)
{
    putchar('[');
    for (size_t i = 0; i < outline->count; i++) {
        auto_json json_t *object = row_object(&outline->items[i], workspace);
        auto_free char *text = must(json_dumps(object, JSON_ENSURE_ASCII));
        printf("%s\n  %s", i ? "," : "", text);
    }
    puts(outline->count ? "\n]" : "]");
}

static void print_stat(const struct outline *outline, const struct workspace *workspace,
                       const struct changes *changes)
{
    for (size_t i = 0; i < outline->count; i++) {
        auto_free char *line = outline_describe_stored(&outline->items[i], workspace);
        print_line(stdout, "%s", line);
    }
    auto_free char *tally = changes_tally(changes);
    if (outline->count)
        print_line(stdout, "%s in workspace %s", tally, workspace->name);
}

int command_diff(struct invocation *invocation)
{
    const struct options *options = &invocation->options;
    if (options->stat && options->json) {
        say("give --stat or --json, not both");
        return STATUS_FAILED;
    }
    if (!options->stat && !options->json)
        return helper_show_diff(invocation, NULL, &invocation->operands);

    struct error error;
    auto_workspace struct workspace workspace = WORKSPACE_CLOSED;
    auto_changes struct changes changes = {0};
    auto_outline struct outline outline = {0};
    if (chosen_read(invocation, &workspace, &changes, &error) < 0)
        return error_report(&error);
    outline_make(&outline, &changes, workspace.manifest.home,
                 options->json ? SIZE_MAX : chosen_fold_above(invocation));
    if (options->json)
        print_json(&outline, &workspace);
    else
        print_stat(&outline, &workspace, &changes);
    return 0;
}
