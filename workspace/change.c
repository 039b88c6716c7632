#include "workspace/change.h"

#include "base/clock.h"
#include "base/map.h"
#include "base/memory.h"
#include "base/path.h"

const char *const change_kind_names[] = {"created", "modified", "deleted"};

bool change_is_shown(const struct change *change)
{
    if (change->flags & CHANGE_CARRIED)
        return change->flags & (CHANGE_DIFFERENCES | CHANGE_SECRET | CHANGE_RACED);
    return !(change->flags & (CHANGE_NONE | CHANGE_MOVED_AWAY));
}

const char *change_verb(const struct change *change)
{
    if (change->flags & CHANGE_RENAMED)
        return change->flags & CHANGE_CARRIED ? change_kind_names[CHANGE_MODIFIED] : "renamed";
    return change_kind_names[change_kind(change)];
}

const char *change_type_name(mode_t mode)
{
    return S_ISREG(mode)    ? "file"
           : S_ISDIR(mode)  ? "directory"
           : S_ISLNK(mode)  ? "link"
           : S_ISFIFO(mode) ? "fifo"
           : S_ISSOCK(mode) ? "socket"
                            : "device";
}

/* A directory's size and times change with its entries, which are changes of their own. */
void change_set_base(struct change *change, const struct stat *real)
{
    bool is_file = real->st_mode && !S_ISDIR(real->st_mode);
    uint64_t stamp = (uint64_t)real->st_size * UINT64_C(0x9e3779b97f4a7c15) +
                     (uint64_t)real->st_mtim.tv_sec * SECOND + real->st_mtim.tv_nsec;
    change->old_mode = real->st_mode;
    change->old_stamp = is_file ? (int64_t)stamp : 0;
    change->old_ctime = is_file && real->st_nlink == 1 ? clock_from_timespec(real->st_ctim) : 0;
}

bool change_same_base(const struct change *a, const struct change *b, bool strict)
{
    return a->old_mode == b->old_mode && a->old_stamp == b->old_stamp &&
           (!strict || !a->old_ctime || !b->old_ctime || a->old_ctime == b->old_ctime);
}

bool change_base_is(const struct change *change, const struct stat *real, bool strict)
{
    struct change now;
    change_set_base(&now, real);
    return change_same_base(change, &now, strict);
}

static int compare_with_path(const void *path, const void *change)
{
    return path_compare(path, ((const struct change *)change)->path);
}

struct change *changes_find(const struct changes *changes, const char *path)
{
    if (!changes->count)
        return NULL;
    return bsearch(path, changes->items, changes->count, sizeof *changes->items, compare_with_path);
}

struct change *changes_find_above(const struct changes *changes, const char *path)
{
    auto_free char *above = text_copy(path);
    struct change *found = NULL;
    while (!found && path_pop(above))
        found = changes_find(changes, above);
    return found;
}

size_t changes_subtree_end(const struct changes *changes, size_t index)
{
    const struct change *top = &changes->items[index];
    if (!S_ISDIR(top->old_mode) && !S_ISDIR(top->new_mode))
        return index + 1;
    size_t low = index + 1, high = changes->count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (path_is_within(changes->items[middle].path, top->path))
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static int compare_changes(const void *a, const void *b)
{
    return compare_with_path(((const struct change *)a)->path, b);
}

void changes_add_parents(struct changes *changes)
{
    auto_map struct map missing = {0};
    for (size_t i = 0; i < changes->count; i++) {
        auto_free char *above = path_parent(changes->items[i].path);
        while (changes->items[i].new_mode && above[1] && !changes_find(changes, above) &&
               !map_find(&missing, above)) {
            map_add(&missing, above);
            path_pop(above);
        }
    }
    MAP_FOREACH(entry, &missing)
        *array_push(changes) =
            (struct change){text_copy(entry->key), S_IFDIR, S_IFDIR, .flags = CHANGE_NONE};
    if (missing.count)
        qsort(changes->items, changes->count, sizeof *changes->items, compare_changes);
}

static void filter(struct changes *changes, unsigned flags, bool wanted)
{
    size_t kept = 0;
    for (size_t i = 0; i < changes->count; i++) {
        struct change *change = &changes->items[i];
        if (((change->flags & flags) != 0) == wanted) {
            changes->items[kept++] = *change;
        } else {
            free(change->path);
            free(change->from);
        }
    }
    changes->count = kept;
}

void changes_keep(struct changes *changes, unsigned flags)
{
    filter(changes, flags, true);
}

void changes_drop(struct changes *changes, unsigned flags)
{
    filter(changes, flags, false);
}

size_t changes_count_shown(const struct changes *changes)
{
    size_t count = 0;
    for (size_t i = 0; i < changes->count; i++)
        count += change_is_shown(&changes->items[i]);
    return count;
}

char *changes_tally(const struct changes *changes)
{
    static const char *const verbs[] = {"created", "modified", "renamed", "deleted"};
    auto_strings struct strings parts = {0};
    for (size_t verb = 0; verb < COUNT_OF(verbs); verb++) {
        size_t count = 0;
        for (size_t i = 0; i < changes->count; i++)
            count += change_is_shown(&changes->items[i]) &&
                     text_equal(change_verb(&changes->items[i]), verbs[verb]);
        if (count)
            strings_take(&parts, text_format("%zu %s", count, verbs[verb]));
    }
    return parts.count ? strings_join(&parts, ", ") : text_copy("no changes");
}

struct record change_to_record(const struct change *change)
{
    return (struct record){
        RECORD_CHANGE,
        .change = {bytes_of(change->path), change->old_mode, change->new_mode, change->size,
                   change->flags & CHANGE_STORED_FLAGS, bytes_of(change->from), change->old_stamp,
                   change->old_ctime},
    };
}

void changes_add_record(struct changes *changes, const struct record_change *record)
{
    /* Whoever sees one of these flags reads `from`, and nobody vouches for a record. */
    int64_t unfounded = record->from.size ? 0 : CHANGE_RENAMED | CHANGE_CARRIED;
    *array_push(changes) = (struct change){
        .path = bytes_copy(record->path),
        .old_mode = record->old_mode,
        .new_mode = record->new_mode,
        .size = record->size,
        .flags = record->flags & CHANGE_STORED_FLAGS & ~unfounded,
        .from = record->from.size ? bytes_copy(record->from) : NULL,
        .old_stamp = record->old_stamp,
        .old_ctime = record->old_ctime,
    };
}

void changes_free(struct changes *changes)
{
    changes_keep(changes, 0);
    free(take_pointer(&changes->items));
}
