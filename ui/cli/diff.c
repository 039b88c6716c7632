/* `diff`. */
#include "base/escape.h"
#include "base/memory.h"
#include "base/path.h"
#include "ui/cli/chosen.h"
#include "workspace/outline.h"
#include "workspace/scan.h"

enum {
    FOLD_ABOVE = 20
};

static void keep_within(struct changes *changes, const struct strings *operands)
{
    auto_strings struct strings paths = {0};
    for (size_t i = 0; i < operands->count; i++)
        strings_take(&paths, must(path_locate(operands->items[i])));
    size_t kept = 0;
    for (size_t i = 0; i < changes->count; i++) {
        if (!paths.count || path_is_within_any(changes->items[i].path, &paths))
            changes->items[kept++] = changes->items[i];
        else
            free(changes->items[i].path);
    }
    changes->count = kept;
}

int command_diff(struct invocation *invocation)
{
    struct error error;
    auto_workspace struct workspace workspace = WORKSPACE_CLOSED;
    auto_changes struct changes changes = {0};
    int result = chosen_open(invocation, &workspace, &error);
    if (result == CHOSEN_NONE)
        return 0;
    if (result < 0 || scan_changes(&workspace, &changes, &error) < 0)
        return error_report(&error);
    keep_within(&changes, &invocation->operands);

    auto_outline struct outline outline = {0};
    outline_make(&outline, &changes, workspace.manifest.home,
                 invocation->operands.count ? SIZE_MAX : FOLD_ABOVE);
    for (size_t i = 0; i < outline.count; i++) {
        const struct change *change = outline.items[i].change;
        auto_free char *line = outline_describe(&outline.items[i]);
        auto_free char *stored = workspace_stored_path(&workspace, change->path);
        print_line(stdout, "%s%s%s", line, change->new_mode ? "  stored at " : "",
                   change->new_mode ? stored : "");
    }
    auto_free char *tally = changes_tally(&changes);
    if (changes.count)
        print_line(stdout, "%s in workspace %s", tally, workspace.name);
    return 0;
}
