#include "tracer/sandbox/decoy_layer.h"

#include <fcntl.h>

#include "base/clock.h"
#include "base/identity.h"
#include "base/memory.h"
#include "base/path.h"
#include "workspace/upper.h"

static struct stat made_up_status(mode_t mode)
{
    enum {
        AGE_S = 83 * 24 * 3600 + 4517
    };
    struct timespec time = {.tv_sec = clock_read(CLOCK_REALTIME) / SECOND - AGE_S};
    return (struct stat){.st_mode = mode,
                         .st_uid = geteuid(),
                         .st_gid = getegid(),
                         .st_atim = time,
                         .st_mtim = time};
}

static struct node *add_node(struct layout *layer, enum node_kind kind, const char *path,
                             struct stat status)
{
    struct map_entry *entry = map_add(&layer->by_path, path);
    struct node *node = entry->value = allocate(sizeof *node);
    *node = (struct node){kind, entry->key, status};
    return node;
}

/* The top layer gives a merged directory its mode, so each is as the program would have seen it. */
static bool add_directory(struct layout *layer, const struct layout *layout,
                          const struct map *hidden, const char *path)
{
    if (map_find(&layer->by_path, path))
        return true;
    auto_free char *parent = path_parent(path);
    const struct map_entry *planned = map_find(&layout->by_path, path);
    const struct node *node = planned ? planned->value : NULL;
    struct stat status;
    if (node && node->kind != NODE_WHITEOUT)
        status = node->status;
    else if (map_find_ancestor(hidden, path) || lstat(path, &status) < 0)
        status = made_up_status(S_IFDIR | 0700);
    else
        status.st_mode = identity_narrow_mode(AT_FDCWD, path, &status);
    if (!S_ISDIR(status.st_mode) || (node && node->kind == NODE_EMPTY) ||
        (path[1] && !add_directory(layer, layout, hidden, parent)))
        return false;
    add_node(layer, NODE_STAND_IN, path, status);
    return true;
}

static bool has_room(const struct layout *layout, const struct layout_request *request,
                     const char *path)
{
    struct stat status;
    return (map_find_ancestor(request->hidden, path) ||
            (lstat(path, &status) < 0 && errno == ENOENT)) &&
           !path_is_within_any(layout_inside(layout, path), request->shares) &&
           upper_look(request->workspace->directory, path) == UPPER_ABSENT;
}

void decoy_layer_plan(struct layout *layer, const struct layout *layout,
                      const struct layout_request *request, struct decoys *decoys)
{
    for (struct map_entry *entry = map_first(&decoys->files), *next; entry; entry = next) {
        auto_free char *parent = path_parent(entry->key);
        const struct decoy *decoy = entry->value;
        next = map_next(entry);
        if (has_room(layout, request, entry->key) &&
            add_directory(layer, layout, request->hidden, parent))
            add_node(layer, NODE_COPY, entry->key, made_up_status(S_IFREG | 0600))->text =
                decoy->text;
        else
            decoy_free(map_remove(&decoys->files, entry->key));
    }
    layout_index(layer);
}
