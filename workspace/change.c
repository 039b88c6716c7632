#include "workspace/change.h"

#include "base/memory.h"

const char *const change_kind_names[] = {"created", "modified", "deleted"};

const char *change_type_name(mode_t mode)
{
    return S_ISREG(mode)    ? "file"
           : S_ISDIR(mode)  ? "directory"
           : S_ISLNK(mode)  ? "link"
           : S_ISFIFO(mode) ? "fifo"
           : S_ISSOCK(mode) ? "socket"
                            : "device";
}

char *changes_tally(const struct changes *changes)
{
    size_t counts[CHANGE_KIND_LIMIT] = {0};
    for (size_t i = 0; i < changes->count; i++)
        counts[change_kind(&changes->items[i])]++;
    char tally[256] = "no changes", *end = tally;
    for (int kind = 0; kind < CHANGE_KIND_LIMIT; kind++)
        if (counts[kind])
            end += sprintf(end, "%s%zu %s", end == tally ? "" : ", ", counts[kind],
                           change_kind_names[kind]);
    return text_copy(tally);
}

struct record change_to_record(const struct change *change)
{
    return (struct record){RECORD_CHANGE,
                           .change = {bytes_of(change->path), change->old_mode, change->new_mode,
                                      change->size, change->flags}};
}

void changes_add_record(struct changes *changes, const struct record_change *record)
{
    *array_push(changes) = (struct change){bytes_copy(record->path), record->old_mode,
                                           record->new_mode, record->size, record->flags};
}

void changes_free(struct changes *changes)
{
    for (size_t i = 0; i < changes->count; i++)
        free(changes->items[i].path);
    free(changes->items);
    *changes = (struct changes){0};
}
