#include "workspace/selection.h"

#include "base/memory.h"
#include "base/path.h"

static bool is_pending(const struct change *change)
{
    return !(change->flags & CHANGE_NONE);
}

/* Returns whether it was not chosen before. */
static bool choose(struct change *change)
{
    bool is_new = is_pending(change) && !(change->flags & CHANGE_CHOSEN);
    change->flags |= is_new ? CHANGE_CHOSEN : 0;
    return is_new;
}

static bool choose_tree(struct changes *changes, struct change *top)
{
    bool grew = false;
    size_t end = changes_subtree_end(changes, top - changes->items);
    for (struct change *change = top; change < changes->items + end; change++)
        grew |= choose(change);
    return grew;
}

static bool choose_path(struct changes *changes, const char *path)
{
    struct change *top = path && path[1] ? changes_find(changes, path) : changes->items;
    if (!path || !top)
        return false;
    size_t end = path[1] ? changes_subtree_end(changes, top - changes->items) : changes->count;
    bool matches = false;
    for (struct change *change = top; change < changes->items + end; change++) {
        choose(change);
        matches |= is_pending(change);
    }
    return matches;
}

const char *selection_add_paths(struct changes *changes, const struct strings *paths)
{
    const char *unmatched = NULL;
    if (!paths->count)
        choose_path(changes, "/");
    for (size_t i = 0; i < paths->count; i++) {
        /* A link on the way may be the host's own, or one that the program replaced. */
        auto_free char *written = path_absolute(paths->items[i]);
        auto_free char *located = path_locate(paths->items[i]);
        auto_free char *real = realpath(paths->items[i], NULL);
        if (!paths->items[i][0] || (!choose_path(changes, written) &&
                                    !choose_path(changes, located) && !choose_path(changes, real)))
            unmatched = unmatched ? unmatched : paths->items[i];
    }
    return unmatched;
}

void selection_add(struct changes *changes, struct change *change)
{
    if (S_ISDIR(change->old_mode) == S_ISDIR(change->new_mode))
        choose(change);
    else
        choose_tree(changes, change);
}

void selection_add_halves(struct changes *changes)
{
    for (struct change *change = changes->items; change < changes->items + changes->count;
         change++) {
        const struct change *source =
            change->flags & CHANGE_RENAMED ? changes_find(changes, change->from) : NULL;
        if (source && (source->flags & CHANGE_CHOSEN))
            choose(change);
    }
}

static bool need_parents(const struct changes *changes, const struct change *change)
{
    bool grew = false;
    for (struct change *above;
         (above = changes_find_above(changes, change->path)) && !(above->flags & CHANGE_NEEDED);
         change = above) {
        above->flags |= CHANGE_NEEDED;
        grew = true;
    }
    return grew;
}

/* Whether committing this entry would take away the real file at its path. */
static bool displaces(const struct change *change)
{
    return (change->flags & CHANGE_CHOSEN) ||
           ((change->flags & CHANGE_NEEDED) && !S_ISDIR(change->old_mode));
}

static bool complete_one(struct changes *changes, struct change *change, bool with_parents)
{
    struct change *source = change->from ? changes_find(changes, change->from) : NULL;
    bool grew = source && displaces(source) && choose(change);
    if (!(change->flags & CHANGE_CHOSEN))
        return grew;
    if (source && !source->new_mode)
        grew |= choose(source);
    /* A directory is discarded with all that is in it, and a file in a directory's place with it.
     */
    if (change_removes_tree(change) || !with_parents)
        grew |= choose_tree(changes, change);
    struct change *above = with_parents ? NULL : changes_find_above(changes, change->path);
    while (above && !above->new_mode)
        above = changes_find_above(changes, above->path);
    if (above && !S_ISDIR(above->new_mode))
        grew |= choose(above);
    if (with_parents && change->new_mode)
        grew |= need_parents(changes, change);
    return grew;
}

void selection_complete(struct changes *changes, bool with_parents)
{
    /* In both directions, so that a chain such as log.1 to log.2 to log.3 takes one round. */
    for (bool grew = true; grew;) {
        grew = false;
        for (size_t i = 0; i < changes->count; i++)
            grew |= complete_one(changes, &changes->items[i], with_parents);
        for (size_t i = changes->count; grew && i-- > 0;)
            complete_one(changes, &changes->items[i], with_parents);
    }
}

static bool leave_out(struct change *change)
{
    bool was_chosen = change->flags & CHANGE_CHOSEN;
    change->flags &= ~CHANGE_CHOSEN;
    change->flags |= was_chosen ? CHANGE_LEFT_OUT : 0;
    return was_chosen;
}

/* The directories around it stay too, and so does the old name if this is the new one of a rename.
 */
static void hold_back(const struct changes *changes, struct change *change)
{
    while (change && leave_out(change)) {
        for (struct change *above = change; (above = changes_find_above(changes, above->path));)
            if (change_removes_tree(above))
                leave_out(above);
        change = change->from ? changes_find(changes, change->from) : NULL;
    }
}

static void leave_out_protected(struct changes *changes,
                                bool (*is_protected)(const void *, const char *),
                                const void *context)
{
    for (size_t i = 0; i < changes->count;) {
        const struct change *change = &changes->items[i];
        bool stays = (change->flags & CHANGE_SECRET) || is_protected(context, change->path);
        for (size_t end = stays ? changes_subtree_end(changes, i) : i + 1; i < end; i++)
            if (stays)
                hold_back(changes, &changes->items[i]);
    }
}

static void mark_parts(const struct changes *changes, const struct change *pending)
{
    for (struct change *above;
         (above = changes_find_above(changes, pending->path)) && !(above->flags & CHANGE_IN_PART);
         pending = above)
        above->flags |= CHANGE_IN_PART;
}

void selection_make_plan(struct changes *changes,
                         bool (*is_protected)(const void *context, const char *path),
                         const void *context)
{
    selection_complete(changes, true);
    leave_out_protected(changes, is_protected, context);
    for (size_t i = 0; i < changes->count; i++)
        changes->items[i].flags &= ~CHANGE_NEEDED;
    for (struct change *change = changes->items; change < changes->items + changes->count; change++)
        if ((change->flags & CHANGE_CHOSEN) && change->new_mode)
            need_parents(changes, change);

    for (struct change *change = changes->items; change < changes->items + changes->count;
         change++) {
        if (change->flags & CHANGE_CHOSEN)
            continue;
        /* A new parent is made; one that exists is only checked, and keeps its own change for
         * later. */
        if ((change->flags & CHANGE_NEEDED) && is_pending(change) && !S_ISDIR(change->old_mode)) {
            change->flags = (change->flags | CHANGE_CHOSEN) & ~(CHANGE_RENAMED | CHANGE_CARRIED);
        } else if (is_pending(change)) {
            mark_parts(changes, change);
            change->flags |= change->flags & CHANGE_NEEDED ? CHANGE_NONE | CHANGE_IN_PART : 0;
        } else if (change->flags & CHANGE_LINKED) {
            change->flags |= CHANGE_NEEDED; /* a new file may be a hard link to it */
        }
    }
}
