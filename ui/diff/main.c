/* shadow-diff: the unified form of `shadow-os diff`. It is a program of its own so that a run does
 * not pay for loading libgit2. */
#include <git2.h>
#include <linux/capability.h>
#include <signal.h>

#include "base/confine.h"
#include "base/landlock.h"
#include "base/memory.h"
#include "ui/chosen.h"
#include "ui/diff/patch.h"
#include "workspace/outline.h"

#define DEFAULT_PAGER "command -v less >/dev/null && exec less; exec cat"

struct printer {
    struct patcher patcher;
    const struct workspace *workspace;
    const struct changes *changes;
    int status;
};

static void print_change(struct printer *printer, const struct change *change)
{
    int result = patch_print(&printer->patcher, change);
    if (result < 0) {
        say("cannot compare %s: %s", change->path, strerror(-result));
        printer->status = STATUS_FAILED;
    }
}

static void print_row(struct printer *printer, const struct outline_row *row)
{
    const struct changes *changes = printer->changes;
    auto_free char *line = outline_describe_stored(row, printer->workspace);
    patch_comment(&printer->patcher, line);
    if (!row->folded)
        print_change(printer, row->change);
    if (printer->patcher.for_terminal || !(row->change->flags & CHANGE_RENAMED) ||
        (row->change->flags & CHANGE_CARRIED))
        return;
    /* A renamed directory is one line to a reader, but patch has to move each file. */
    size_t index = row->change - changes->items;
    for (size_t i = index + 1, end = changes_subtree_end(changes, index); i < end; i++) {
        struct change *carried = &changes->items[i];
        if ((carried->flags & CHANGE_CARRIED) && !(carried->flags & CHANGE_NEEDED)) {
            carried->flags |= CHANGE_NEEDED;
            print_change(printer, carried);
        }
    }
}

static FILE *open_pager(void)
{
    const char *pager = getenv("PAGER");
    setenv("LESS", "FRX", false);
    FILE *stream = popen(pager && pager[0] ? pager : DEFAULT_PAGER, "we"); // NOLINT(cert-env33-c)
    /* The pager has the terminal, and we have to outlast it. */
    signal(SIGINT, SIG_IGN);
    signal(SIGPIPE, SIG_IGN);
    return stream ? stream : stdout;
}

/* libgit2 reads the program's files. The pager has been started by now. */
static int confine(struct error *error)
{
    static const char needed_calls[] = "lseek openat openat2 pread64 readlinkat wait4";
    if (confine_privileges(1 << CAP_DAC_OVERRIDE | 1 << CAP_DAC_READ_SEARCH, error) < 0)
        return -1;
    struct ruleset ruleset = landlock_begin(ACCESS_WRITE | LANDLOCK_ACCESS_FS_EXECUTE);
    int result = ruleset.fd < 0 ? 0 : landlock_enforce(&ruleset);
    return result < 0 ? error_code(error, result, "cannot give up access to files")
                      : confine_calls(needed_calls, error);
}

static int print_all(const struct invocation *invocation, const struct workspace *workspace,
                     const struct changes *changes)
{
    bool for_terminal = isatty(STDOUT_FILENO);
    const char *no_colour = getenv("NO_COLOR");
    auto_outline struct outline outline = {0};
    outline_make(&outline, changes, workspace->manifest.home,
                 for_terminal ? chosen_fold_above(invocation) : SIZE_MAX);
    for (size_t i = 0; i < outline.count; i++)
        outline.items[i].change->flags |= CHANGE_NEEDED; /* here: printed by a row */

    FILE *stream = for_terminal && outline.count ? open_pager() : stdout;
    struct printer printer = {
        {stream, for_terminal, for_terminal && !(no_colour && no_colour[0]),
         cursor_open(workspace->directory, WORKSPACE_UPPER), cursor_open_host()},
        workspace,
        changes,
    };
    struct error error;
    bool is_confined = confine(&error) == 0;
    printer.status = is_confined ? 0 : error_report(&error);
    for (size_t i = 0; is_confined && i < outline.count && !ferror(stream); i++)
        print_row(&printer, &outline.items[i]);
    cursor_close(&printer.patcher.stored);
    cursor_close(&printer.patcher.host);
    if (stream != stdout)
        return pclose(stream) > 0 ? STATUS_FAILED : printer.status; /* it may be left early */
    return error_finish_output(printer.status);
}

int main(int argc, char **argv)
{
    static struct invocation invocation;
    struct error error;
    auto_workspace struct workspace workspace = WORKSPACE_CLOSED;
    auto_changes struct changes changes = {0};
    char **words = argv + (argc > 0);
    if (options_parse(&invocation.options, &words, &error) < 0 ||
        invocation_prepare(&invocation, &error) < 0)
        return error_report(&error);
    for (; *words; words++)
        strings_add(&invocation.operands, *words);

    int result = chosen_read(&invocation, &workspace, &changes, &error);
    if (result != 0)
        return result == CHOSEN_NONE ? 0 : error_report(&error);
    git_libgit2_init();
    return print_all(&invocation, &workspace, &changes);
}
