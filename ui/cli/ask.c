#include "ui/cli/ask.h"

#include <ctype.h>

#include "base/escape.h"
#include "base/memory.h"
#include "ui/chosen.h"
#include "ui/cli/helper.h"
#include "workspace/outline.h"
#include "workspace/selection.h"

/* One of y, n, a and q. The end of the input is q. */
static int ask(const struct invocation *invocation, const struct workspace *workspace,
               const struct outline_row *row)
{
    auto_free char *description = outline_describe(row), *line = NULL;
    size_t size = 0;
    for (;;) {
        print_line(stderr, "%s", description);
        fputs("Commit this? [y]es, [n]o, [d]iff, [a]ll the rest, [q]uit asking: ", stderr);
        bool ended = getline(&line, &size, stdin) < 0;
        if (ended || !isatty(STDIN_FILENO))
            fputc('\n', stderr);
        int answer = ended ? 'q' : tolower((unsigned char)line[strspn(line, " \t")]);
        if (answer && strchr("ynaq", answer))
            return answer;
        if (answer == 'd')
            helper_show_diff(invocation, workspace->name, &(struct strings){&row->change->path, 1});
    }
}

/* A no to a start-up file holds, though the tree that it is in gets a yes. */
static void choose_row(struct changes *changes, const struct outline *outline, const char *answers,
                       size_t index)
{
    struct change *change = outline->items[index].change;
    selection_add(changes, change);
    bool is_tree = S_ISDIR(change->new_mode) && !S_ISDIR(change->old_mode);
    for (size_t i = 0; is_tree && i < index && outline->items[i].rank < RANK_ORDINARY; i++)
        if (answers[i] == 'n')
            outline->items[i].change->flags &= ~CHANGE_CHOSEN;
}

void ask_about_changes(const struct invocation *invocation, const struct workspace *workspace,
                       struct changes *changes)
{
    auto_outline struct outline all = {0}, outline = {0};
    outline_make(&all, changes, workspace->manifest.home, chosen_fold_above(invocation));
    for (size_t i = 0; i < all.count; i++)
        if (all.items[i].change->flags & CHANGE_CHOSEN)
            *array_push(&outline) = all.items[i];
    for (size_t i = 0; i < changes->count; i++)
        changes->items[i].flags &= ~CHANGE_CHOSEN;

    auto_free char *answers = allocate(outline.count + 1);
    int answer = 0;
    for (size_t i = 0; i < outline.count && answer != 'q'; i++) {
        if (outline.items[i].change->flags & CHANGE_CHOSEN)
            continue;
        answer = answer == 'a' ? 'a' : ask(invocation, workspace, &outline.items[i]);
        answers[i] = (char)answer;
        if (answer == 'y' || answer == 'a')
            choose_row(changes, &outline, answers, i);
    }
}
