#include "workspace/renames.h"

#include <fcntl.h>

#include "base/map.h"
#include "base/memory.h"
#include "base/path.h"
#include "workspace/compare.h"
#include "workspace/workspace.h"

static FILE *open_log(int workspace, int flags, const char *mode)
{
    int fd = openat(workspace, RENAMES_FILE, flags | O_CLOEXEC, 0600);
    return fd < 0 ? NULL : fdopen(fd, mode);
}

FILE *renames_open(int workspace)
{
    return open_log(workspace, O_WRONLY | O_CREAT | O_APPEND, "a");
}

void renames_add(FILE *log, const char *old_path, const char *new_path)
{
    fwrite(old_path, strlen(old_path) + 1, 1, log);
    fwrite(new_path, strlen(new_path) + 1, 1, log);
}

/* `origins` maps the present path of each renamed file or directory to its real one. */
static char *find_origin(const struct map *origins, const char *path)
{
    const struct map_entry *moved = map_find_ancestor(origins, path);
    return moved ? path_join(moved->value, path + strlen(moved->key)) : text_copy(path);
}

static void set_origin(struct map *origins, const char *path, char *origin)
{
    struct map_entry *entry = map_add(origins, path);
    free(entry->value);
    entry->value = origin;
}

static void replay(struct map *origins, const struct changes *changes, const char *old,
                   const char *new)
{
    if (old[0] != '/' || new[0] != '/' || path_is_within(new, old))
        return;
    auto_free char *origin = find_origin(origins, old);
    free(map_remove(origins, old));
    for (const struct map_entry *below; (below = map_find_descendant(origins, old));) {
        auto_free char *moved = path_join(new, below->key + strlen(old));
        set_origin(origins, moved, map_remove(origins, below->key));
    }
    /* A temporary file that is renamed over another, as by `sed -i`, leaves that one's past alone.
     */
    const struct change *source = changes_find(changes, origin);
    if (source && source->old_mode)
        set_origin(origins, new, take_pointer(&origin));
}

static void read_origins(int workspace, const struct changes *changes, struct map *origins)
{
    auto_fclose FILE *log = open_log(workspace, O_RDONLY, "r");
    auto_free char *old = NULL, *new = NULL;
    size_t old_size = 0, new_size = 0;
    while (log && getdelim(&old, &old_size, '\0', log) > 0 &&
           getdelim(&new, &new_size, '\0', log) > 0)
        replay(origins, changes, old, new);
}

struct pairing {
    struct changes *changes;
    struct cursor stored, host;
};

static void mark_rename(struct pairing *pairing, struct change *change, struct change *source)
{
    struct entry stored, real;
    bool found = cursor_find(&pairing->stored, change->path, &stored) == 0 &&
                 cursor_find(&pairing->host, source->path, &real) == 0;
    const struct change *parent = changes_find_above(pairing->changes, change->path);
    auto_free char *carried_from = parent && (parent->flags & CHANGE_RENAMED)
                                       ? path_join(parent->from, path_name(change->path))
                                       : NULL;
    source->flags |= CHANGE_MOVED_AWAY;
    change->flags &= ~CHANGE_DIFFERENCES;
    change->flags |=
        CHANGE_RENAMED | (found ? compare_entries(&stored, &real, false) : CHANGE_CONTENT);
    if (carried_from && text_equal(carried_from, source->path) && !change->old_mode)
        change->flags |= CHANGE_CARRIED;
}

static void pair(struct pairing *pairing, struct change *change, const char *origin)
{
    struct change *source = changes_find(pairing->changes, origin);
    if (!source || source == change || (source->flags & (CHANGE_NONE | CHANGE_MOVED_AWAY)) ||
        (source->old_mode & S_IFMT) != (change->new_mode & S_IFMT))
        return;
    change->from = text_copy(origin);
    /* If the old name is in use again, the two are tied for a commit, but shown as they are. */
    bool same_type = !change->old_mode || !((change->old_mode ^ change->new_mode) & S_IFMT);
    if (!source->new_mode && same_type && !(change->flags & CHANGE_SECRET))
        mark_rename(pairing, change, source);
}

void renames_pair(int workspace, struct changes *changes)
{
    struct map origins = {0};
    read_origins(workspace, changes, &origins);
    if (!origins.count)
        return;
    struct pairing pairing = {changes, cursor_open(workspace, WORKSPACE_UPPER), cursor_open_host()};
    for (struct change *change = changes->items; change < changes->items + changes->count;
         change++) {
        if (!change->new_mode || (change->flags & CHANGE_NONE))
            continue;
        auto_free char *origin = find_origin(&origins, change->path);
        pair(&pairing, change, origin);
    }
    cursor_close(&pairing.stored);
    cursor_close(&pairing.host);
    map_free_with_values(&origins);
}
