#include "workspace/ledger.h"

#include <fcntl.h>

#include "base/file.h"
#include "base/identity.h"
#include "workspace/change_file.h"
#include "workspace/compare.h"
#include "workspace/deputy.h"
#include "workspace/journal.h"
#include "workspace/rebuild.h"
#include "workspace/renames.h"
#include "workspace/scan.h"
#include "workspace/snapshot.h"

/* Makes an entry no change, against the real file as `earlier` saw it. */
static void take_back(struct change *fresh, const struct change *earlier)
{
    fresh->flags = CHANGE_NONE;
    fresh->old_mode = earlier->old_mode;
    fresh->old_stamp = earlier->old_stamp;
    fresh->old_ctime = earlier->old_ctime;
}

static bool is_untouched(const struct change *fresh, const struct change *earlier)
{
    return fresh->new_mode == earlier->new_mode &&
           (!fresh->new_mode || S_ISDIR(fresh->new_mode) ||
            (!(fresh->flags & CHANGE_TOUCHED) && fresh->size == earlier->size));
}

/* A scan compares the workspace with the host as it is now. An earlier run overrules that. */
static void reconcile(struct change *fresh, const struct change *earlier, bool ctime_is_ours)
{
    bool host_changed = !change_same_base(earlier, fresh, !ctime_is_ours);
    if ((earlier->flags & CHANGE_NONE) && is_untouched(fresh, earlier) &&
        (host_changed || !fresh->new_mode)) {
        take_back(fresh, earlier);
        return;
    }
    fresh->flags &= ~CHANGE_RACED;
    fresh->flags |= host_changed ? CHANGE_RACED : earlier->flags & CHANGE_RACED;
    /* A secret that was changed while it was revealed may be committed. */
    if ((fresh->flags & CHANGE_SECRET) && !(earlier->flags & CHANGE_SECRET) &&
        is_untouched(fresh, earlier))
        fresh->flags = earlier->flags & (CHANGE_DIFFERENCES | CHANGE_NONE | CHANGE_RACED);
    if (!(fresh->flags & CHANGE_TOUCHED))
        fresh->flags |= earlier->flags & CHANGE_TIME;
}

/* A file that came into a directory after the program had removed that is none of its deletions. */
static bool came_after_removal(const struct change *fresh, const struct changes *ledger)
{
    const struct change *above = fresh->new_mode ? NULL : changes_find_above(ledger, fresh->path);
    return above && (!S_ISDIR(above->new_mode) || (above->flags & CHANGE_REPLACED));
}

static void reconcile_all(const struct workspace *workspace, struct changes *changes,
                          const struct changes *ledger, const struct changes *restored)
{
    auto_undos struct undos undos = {0};
    auto_close int journal = directory_open(workspace->directory, "../" JOURNAL_DIRECTORY);
    undos_read(journal, &undos);
    for (struct change *fresh = changes->items; fresh < changes->items + changes->count; fresh++) {
        const struct change *earlier = restored ? changes_find(restored, fresh->path) : NULL;
        earlier = earlier ? earlier : changes_find(ledger, fresh->path);
        if (earlier && (earlier->flags & CHANGE_TIME) && is_untouched(fresh, earlier) &&
            change_same_base(earlier, fresh, true))
            fresh->flags &= ~CHANGE_NONE;
        if (fresh->flags & CHANGE_NONE)
            continue;
        if (earlier)
            reconcile(fresh, earlier, undos_explain(&undos, fresh->old_ctime));
        else if (came_after_removal(fresh, ledger))
            take_back(fresh, fresh);
    }
}

int ledger_compute(const struct workspace *workspace, const struct changes *restored,
                   struct changes *changes, struct error *error)
{
    identity_own_files();
    file_raise_descriptor_limit();
    if (workspace->lock >= 0 && rebuild_recover(workspace, error) < 0)
        return -1;
    if (scan_changes(workspace, changes, error) < 0)
        return -1;
    /* Without a ledger, the scan's own test still holds: a real file is newer than the run. */
    auto_changes struct changes ledger = {0};
    change_file_read(workspace->directory, WORKSPACE_LEDGER, &ledger);
    if (ledger.count || restored)
        reconcile_all(workspace, changes, &ledger, restored);
    renames_pair(workspace->directory, changes);
    return 0;
}

int ledger_record(const struct workspace *workspace, const struct changes *changes,
                  struct error *error)
{
    int result = change_file_write(workspace->directory, WORKSPACE_LEDGER, changes, false);
    if (result == 0)
        result = directory_remove(workspace->directory, WORKSPACE_WORK);
    if (result < 0)
        return error_code(error, result, "cannot record the changes of workspace %s",
                          workspace->name);
    return 0;
}

int ledger_settle(const struct workspace *workspace, const struct changes *restored,
                  struct error *error)
{
    auto_changes struct changes changes = {0};
    if (ledger_compute(workspace, restored, &changes, error) < 0)
        return -1;
    return ledger_record(workspace, &changes, error);
}

int ledger_unsettle(const struct workspace *workspace, struct error *error)
{
    int result = directory_make(workspace->directory, WORKSPACE_WORK, 0700);
    unlinkat(workspace->directory, WORKSPACE_SYNCED, 0);
    return result < 0 ? error_code(error, result, "cannot write in %s", workspace->path) : 0;
}

bool ledger_is_settled(const struct workspace *workspace)
{
    return !file_exists(workspace->directory, WORKSPACE_WORK) &&
           !file_exists(workspace->directory, WORKSPACE_INCOMING);
}

void ledger_compare_with_host(const struct workspace *workspace, struct changes *changes)
{
    auto_cursor struct cursor host = cursor_open_host(),
                              upper = cursor_open(workspace->directory, WORKSPACE_UPPER);
    for (struct change *change = changes->items; change < changes->items + changes->count;
         change++) {
        if (change->flags & (CHANGE_NONE | CHANGE_SECRET))
            continue;
        struct entry real;
        cursor_find(&host, change->path, &real);
        if (!change_base_is(change, &real.status, false))
            change->flags |= compare_is_applied(change, &upper, &real) ? CHANGE_NONE : CHANGE_RACED;
    }
    /* Of a rename, only the new name is shown. */
    for (size_t i = 0; i < changes->count; i++) {
        struct change *change = &changes->items[i];
        const struct change *source =
            change->flags & CHANGE_RENAMED ? changes_find(changes, change->from) : NULL;
        change->flags |= source ? source->flags & CHANGE_RACED : 0;
    }
}

/* A secret that has appeared since the run is as safe as one that was hidden during it. */
static void protect_new_secrets(const struct strings *places, struct changes *changes)
{
    auto_cursor struct cursor host = cursor_open_host();
    for (size_t i = 0; i < places->count; i++) {
        struct change *change = changes_find(changes, places->items[i]);
        const struct change *end =
            change ? changes->items + changes_subtree_end(changes, change - changes->items) : NULL;
        for (struct entry real; change != end; change++) {
            cursor_find(&host, change->path, &real);
            if (real.status.st_mode && !(change->flags & CHANGE_NONE) &&
                !(S_ISDIR(real.status.st_mode) && S_ISDIR(change->new_mode)) &&
                ((change->flags & CHANGE_RACED) || !change->old_mode))
                change->flags |= CHANGE_SECRET;
        }
    }
}

int ledger_read(struct workspace *workspace, struct changes *changes, struct error *error)
{
    if (workspace->lock >= 0)
        deputy_start(); /* for the command that is about to change it */
    identity_own_files();
    file_raise_descriptor_limit();
    bool borrows_lock = workspace->lock < 0 && !ledger_is_settled(workspace) &&
                        workspace_lock(workspace, error) == 0;
    int result = workspace->lock < 0 ? 0 : snapshot_finish_restore(workspace, error);
    if (result == 0 && !(ledger_is_settled(workspace) &&
                         change_file_read(workspace->directory, WORKSPACE_LEDGER, changes) == 0)) {
        result = ledger_compute(workspace, NULL, changes, error);
        /* On a full disk it stays unsettled, and can still be read, committed or discarded. */
        if (result == 0 && workspace->lock >= 0)
            ledger_record(workspace, changes, error);
    }
    protect_new_secrets(&workspace->manifest.secret_places, changes);
    if (borrows_lock)
        close_fd(&workspace->lock);
    return result;
}
