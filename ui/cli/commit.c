/* `commit` and `undo`. Both exit with 1 if they cannot do all that was asked. */
#include "workspace/commit.h"
#include "base/escape.h"
#include "base/file.h"
#include "base/identity.h"
#include "base/memory.h"
#include "ui/chosen.h"
#include "ui/cli/ask.h"
#include "ui/cli/command.h"
#include "ui/cli/progress.h"
#include "workspace/deputy.h"
#include "workspace/ledger.h"
#include "workspace/outline.h"
#include "workspace/selection.h"

enum {
    REFUSED = 1,
    LINES_SHOWN = 50
};

static struct transaction new_transaction(const struct options *options)
{
    struct transaction transaction = TRANSACTION_CLOSED;
    transaction.force = options->force;
    transaction.progress = progress_show;
    return transaction;
}

static int refuse(const struct error *error)
{
    say("%s", error->message);
    return REFUSED;
}

static int explain_problems(const struct problems *problems, const char *outcome)
{
    bool forceable = true;
    for (size_t i = 0; i < problems->count; i++) {
        if (i < LINES_SHOWN)
            say("%s", problems->items[i].text);
        forceable &= problems->items[i].forceable;
    }
    if (problems->count > LINES_SHOWN)
        say("and %zu more", problems->count - LINES_SHOWN);
    say("%s%s", outcome, forceable ? "; --force overrides this" : "");
    return REFUSED;
}

static int explain_failure(const struct transaction *transaction, const char *command,
                           const struct error *error)
{
    bool begun = transaction_has_begun(transaction->directory);
    progress_finish();
    if (transaction->problems.count)
        return explain_problems(&transaction->problems,
                                begun ? "the rest was not applied" : "nothing was applied");
    say("%s", error->message);
    if (begun)
        say("the %s is unfinished; run `shadow-os %s` again to finish it", command, command);
    else
        say("nothing was applied");
    return REFUSED;
}

static void say_left_out(const struct changes *changes)
{
    for (size_t i = 0; i < changes->count; i++) {
        const struct change *change = &changes->items[i];
        if (!(change->flags & CHANGE_LEFT_OUT))
            continue;
        say("left out: %s (%s)", change->path,
            change->flags & CHANGE_SECRET ? "it would replace a hidden secret, or is a decoy"
            : change->new_mode            ? "the path is denied or hidden"
                                          : "it is denied, or tied to a change that is left out");
        i = change->new_mode ? changes_subtree_end(changes, i) - 1 : i;
    }
}

static void print_plan(const struct invocation *invocation, const struct workspace *workspace,
                       const struct changes *plan)
{
    auto_outline struct outline outline = {0};
    outline_make(&outline, plan, workspace->manifest.home, chosen_fold_above(invocation));
    for (size_t i = 0; i < outline.count; i++) {
        auto_free char *line = outline_describe(&outline.items[i]);
        print_line(stdout, "%s", line);
    }
}

static bool has_chosen(const struct changes *changes)
{
    for (size_t i = 0; i < changes->count; i++)
        if (changes->items[i].flags & CHANGE_CHOSEN)
            return true;
    return false;
}

static bool is_forbidden(const void *forbidden, const char *path)
{
    return denied_matches(forbidden, path);
}

static void leave_out_forbidden(const struct invocation *invocation,
                                const struct workspace *workspace, struct changes *changes)
{
    auto_strings struct strings private_paths = {0};
    CLEANUP(denied_free) struct denied forbidden = {0};
    store_private_paths(&invocation->store, &private_paths);
    denied_resolve(&forbidden, &private_paths, "/", false);
    denied_resolve(&forbidden, &workspace->manifest.denied, "/", false);
    denied_resolve(&forbidden, &invocation->policy->deny, "/", false);
    selection_make_plan(changes, is_forbidden, &forbidden);
}

/* `resumed`: the paths may be those of the commit that we have just finished. */
static int choose(const struct invocation *invocation, struct workspace *workspace, bool resumed,
                  struct changes *changes, struct error *error)
{
    if (ledger_read(workspace, changes, error) < 0)
        return -1;
    const char *unmatched = selection_add_paths(changes, &invocation->operands);
    if (unmatched && !resumed)
        return error_set(error, "workspace %s has no change at %s", workspace->name, unmatched);
    if (invocation->options.interactive) {
        selection_add_halves(changes);
        ask_about_changes(invocation, workspace, changes);
    }
    leave_out_forbidden(invocation, workspace, changes);
    say_left_out(changes);
    return 0;
}

static int commit_chosen(const struct invocation *invocation, struct journal *journal,
                         struct workspace *workspace, struct changes *changes)
{
    struct error error;
    auto_transaction struct transaction transaction = new_transaction(&invocation->options);
    transaction.undos = journal->undos;
    bool whole = commit_plan(workspace, changes, &transaction);
    auto_free char *tally = changes_tally(&transaction.plan);
    if (invocation->options.dry_run) {
        print_plan(invocation, workspace, &transaction.plan);
        fflush(stdout);
        if (transaction.problems.count)
            return explain_problems(&transaction.problems, "nothing would be applied");
        say("would commit from workspace %s: %s", workspace->name, tally);
        return 0;
    }
    if (transaction.problems.count ||
        commit_apply(journal, workspace, whole, &transaction, &error) < 0)
        return explain_failure(&transaction, "commit", &error);
    progress_finish();
    say("committed %s workspace %s: %s; `shadow-os undo` takes it back",
        whole ? "all of" : "part of", workspace->name, tally);
    return 0;
}

/* Deals with a commit that was killed. Leaves its workspace's name if it finished one. */
static int finish_earlier(const struct invocation *invocation, struct journal *journal, char **name)
{
    struct error error;
    if (!invocation->options.dry_run && commit_drop_unbegun(journal, &error) < 0)
        return refuse(&error);
    enum journal_state state = journal_state(journal);
    if (state < JOURNAL_COMMITTING)
        return 0;
    if (state == JOURNAL_UNDOING || invocation->options.dry_run) {
        journal_check_workspace(journal->store, journal_workspace(journal), &error);
        return refuse(&error);
    }
    auto_transaction struct transaction transaction = new_transaction(&invocation->options);
    if (commit_resume(journal, &transaction, &error) < 0)
        return explain_failure(&transaction, "commit", &error);
    progress_finish();
    *name = text_copy(journal_workspace(journal));
    say("finished the interrupted commit of workspace %s", *name);
    return 0;
}

static int open_journal(const struct invocation *invocation, struct journal *journal,
                        struct error *error)
{
    deputy_start();
    identity_own_files();
    file_raise_descriptor_limit();
    return journal_open(journal, &invocation->store, !invocation->options.dry_run, error);
}

int command_commit(struct invocation *invocation)
{
    struct error error;
    auto_journal struct journal journal = JOURNAL_CLOSED;
    auto_workspace struct workspace workspace = WORKSPACE_CLOSED;
    auto_changes struct changes changes = {0};
    auto_free char *finished = NULL;
    if (open_journal(invocation, &journal, &error) < 0)
        return refuse(&error);
    if (finish_earlier(invocation, &journal, &finished) != 0)
        return REFUSED;

    int result = chosen_open(invocation, &workspace, &error);
    if (result == CHOSEN_NONE) {
        say("%s, so there is nothing to commit", error.message);
        return invocation->operands.count ? REFUSED : 0;
    }
    /* Whoever runs the command again to finish it does not mean a workspace that has come since. */
    if (finished && !invocation->options.workspace &&
        (result < 0 || !text_equal(finished, workspace.name)))
        return 0;
    if (result < 0)
        return error_report(&error);
    if (workspace.manifest.is_dangerous && !invocation->options.force) {
        say("a run in workspace %s was judged dangerous, so %s; --force overrides this",
            workspace.name,
            invocation->options.dry_run ? "nothing would be applied" : "nothing was applied");
        return REFUSED;
    }
    if (chosen_lock(invocation, &workspace, &error) < 0 ||
        choose(invocation, &workspace, finished, &changes, &error) < 0)
        return refuse(&error);
    if (has_chosen(&changes))
        return commit_chosen(invocation, &journal, &workspace, &changes);
    if (!finished)
        say("nothing to commit in workspace %s", workspace.name);
    return 0;
}

int command_undo(struct invocation *invocation)
{
    struct error error;
    auto_journal struct journal journal = JOURNAL_CLOSED;
    auto_transaction struct transaction transaction = new_transaction(&invocation->options);
    auto_free char *name = NULL;
    int dropped =
        open_journal(invocation, &journal, &error) < 0 ? -1 : commit_drop_unbegun(&journal, &error);
    if (dropped < 0)
        return refuse(&error);
    if (dropped) {
        say("dropped the interrupted commit, which had not changed any file");
        return 0;
    }
    if (journal_state(&journal) == JOURNAL_EMPTY) {
        say("there is no commit to undo");
        return REFUSED;
    }
    if (commit_undo(&journal, &transaction, &name, &error) < 0)
        return explain_failure(&transaction, "undo", &error);
    progress_finish();
    say("took the last commit back; its changes are in workspace %s", name);
    return 0;
}
