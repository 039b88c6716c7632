#include "workspace/journal.h"

#include <ctype.h>
#include <fcntl.h>
#include <sys/file.h>

#include "base/file.h"
#include "base/memory.h"
#include "base/path.h"
#include "workspace/change_file.h"

enum {
    COMMITS_KEPT = 10
};

int journal_open(struct journal *journal, const struct store *store, bool for_writing,
                 struct error *error)
{
    *journal = (struct journal){store, path_join(store->workspaces, JOURNAL_DIRECTORY), -1};
    bool is_unmade = for_writing && mkdir(journal->path, 0700) < 0 && errno != EEXIST;
    journal->directory = is_unmade ? -errno : directory_open(AT_FDCWD, journal->path);
    if (journal->directory == -ENOENT)
        return 0;
    if (journal->directory < 0)
        return error_code(error, journal->directory, "cannot open %s", journal->path);
    if (for_writing && flock(journal->directory, LOCK_EX | LOCK_NB) < 0)
        return error_set(error, "another commit or undo is in progress");

    undos_read(journal->directory, &journal->undos);
    auto_strings struct strings names = {0};
    int result = directory_list(journal->directory, &names);
    for (size_t i = 0; i < names.count; i++) {
        if (isdigit((unsigned char)names.items[i][0]) && strchr(names.items[i], '-'))
            strings_add(&journal->entries, names.items[i]);
        else if (for_writing && names.items[i][0] == '.')
            directory_remove(journal->directory, names.items[i]); /* a removal that was killed */
    }
    return result < 0 ? error_code(error, result, "cannot list %s", journal->path) : 0;
}

static const char *latest(const struct journal *journal)
{
    return journal->entries.items[journal->entries.count - 1];
}

const char *journal_workspace(const struct journal *journal)
{
    return strchr(latest(journal), '-') + 1;
}

int journal_open_latest(const struct journal *journal)
{
    return journal->entries.count ? directory_open(journal->directory, latest(journal)) : -ENOENT;
}

enum journal_state journal_state(const struct journal *journal)
{
    auto_close int entry = journal_open_latest(journal);
    if (entry < 0)
        return JOURNAL_EMPTY;
    auto_close int undo = directory_open(entry, JOURNAL_UNDO);
    if (undo < 0 || !file_exists(undo, JOURNAL_PLAN))
        return JOURNAL_COMMITTING;
    return transaction_is_staged(undo) || file_exists(entry, JOURNAL_ABANDONED) ? JOURNAL_UNDOING
                                                                                : JOURNAL_AT_REST;
}

/* Two state directories could be committing to one place, so the entry's inode goes in too. */
static void set_token(const struct journal *journal, struct transaction *transaction)
{
    struct stat status = {0};
    fstat(transaction->directory, &status);
    snprintf(transaction->token, sizeof transaction->token, "%lx.%lx",
             strtoul(latest(journal), NULL, 10), status.st_ino & 0xffffff);
}

int journal_load(const struct journal *journal, bool undo, struct transaction *transaction,
                 struct error *error)
{
    auto_close int entry = journal_open_latest(journal);
    transaction->directory = directory_open(entry, undo ? JOURNAL_UNDO : ".");
    int result = change_file_read(transaction->directory, JOURNAL_PLAN, &transaction->plan);
    if (result < 0) {
        error_describe(error, -result, "cannot read the plan in %s/%s", journal->path,
                       latest(journal));
        return result;
    }
    set_token(journal, transaction);
    transaction->undoing = undo;
    transaction->resumed = transaction_has_begun(transaction->directory);
    transaction->undos = journal->undos;
    if (undo)
        transaction->source = cursor_open(entry, WORKSPACE_UPPER);
    return 0;
}

int journal_add(struct journal *journal, const struct workspace *workspace, bool whole,
                struct transaction *transaction, struct error *error)
{
    unsigned long number = journal->entries.count ? strtoul(latest(journal), NULL, 10) + 1 : 1;
    auto_free char *name = text_format("%010lu-%s", number, workspace->name);
    if (mkdirat(journal->directory, name, 0700) < 0)
        return error_errno(error, "cannot write in %s", journal->path);
    strings_add(&journal->entries, name);
    transaction->directory = journal_open_latest(journal);
    set_token(journal, transaction);
    if (manifest_write(transaction->directory, &workspace->manifest, error) < 0)
        return error_wrap(error, "%s", journal->path);
    int result = whole ? file_mark(transaction->directory, JOURNAL_WHOLE) : 0;
    if (result == 0)
        result = change_file_write(transaction->directory, JOURNAL_PLAN, &transaction->plan, true);
    return result < 0 ? error_code(error, result, "cannot write in %s", journal->path) : 0;
}

static int remove_entry(const struct journal *journal, const char *name, struct error *error)
{
    auto_free char *path = path_join(journal->path, name);
    return store_remove(path, error);
}

int journal_finish(struct journal *journal, struct transaction *transaction, struct error *error)
{
    for (size_t i = 0; i + COMMITS_KEPT < journal->entries.count; i++)
        remove_entry(journal, journal->entries.items[i], error);
    transaction_invert(transaction);
    changes_add_parents(&transaction->plan); /* so that the undo can make them again */
    int result = directory_make(transaction->directory, JOURNAL_UNDO, 0700);
    auto_close int undo =
        result < 0 ? result : directory_open(transaction->directory, JOURNAL_UNDO);
    result = undo < 0 ? undo : change_file_write(undo, JOURNAL_PLAN, &transaction->plan, true);
    return result < 0 ? error_code(error, result, "cannot write in %s", journal->path) : 0;
}

int journal_remove_latest(struct journal *journal, struct error *error)
{
    if (remove_entry(journal, latest(journal), error) < 0)
        return -1;
    free(take_pointer(&journal->entries.items[--journal->entries.count]));
    return 0;
}

int journal_check_workspace(const struct store *store, const char *name, struct error *error)
{
    auto_journal struct journal journal = JOURNAL_CLOSED;
    if (journal_open(&journal, store, false, error) < 0)
        return -1;
    enum journal_state state = journal_state(&journal);
    if (state < JOURNAL_COMMITTING || !text_equal(journal_workspace(&journal), name))
        return 0;
    if (state == JOURNAL_UNDOING)
        return error_set(
            error, "an undo in workspace %s is unfinished; `shadow-os undo` finishes it", name);
    return error_set(error,
                     "a commit of workspace %s is unfinished; `shadow-os commit` finishes it, and "
                     "`shadow-os undo` takes it back",
                     name);
}

void journal_close(struct journal *journal)
{
    strings_free(&journal->entries);
    undos_free(&journal->undos);
    close_fd(&journal->directory);
    free(take_pointer(&journal->path));
}
