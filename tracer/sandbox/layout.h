/* The plan of the sandbox's filesystem. It is made outside, where owners and access still look as
 * they really are, and without any privilege; assemble.h carries it out.
 *
 * A directory with a mount below it cannot be an overlay's lower layer, and / is one. So each
 * subtree without mounts gets an overlay, and the directories above them are rebuilt in the shim: a
 * tmpfs that lies between the host and the workspace and holds all that we add. */
#pragma once

#include <sys/mount.h>
#include <sys/stat.h>

#include "tracer/sandbox/mount_table.h"
#include "workspace/workspace.h"

enum node_kind {
    /* Mounts. Each is a directory in the shim too. */
    NODE_OVERLAY, /* of the shim and the host's subtree */
    NODE_REBUILT, /* of the shim alone, for a directory with a mount below it */
    NODE_EMPTY,   /* read-only, in place of what cannot be overlaid */
    NODE_FRESH,   /* /dev, /proc, /run or /sys */

    /* In the shim only. */
    NODE_REBUILT_WITHIN, /* such a directory, in another that is of the same mount */
    NODE_STAND_IN,       /* any other directory */
    NODE_WHITEOUT,
    NODE_COPY,
    NODE_LINK,
    NODE_BIND, /* a placeholder for a file that is too large to copy, bound read-only */
};

struct node {
    enum node_kind kind;
    const char *path;
    struct stat status; /* the host's, with the mode narrowed to the access that the user has */
    const struct host_mount *mount;
    bool essential;   /* the run cannot go on with this empty */
    const char *text; /* what a NODE_COPY holds, if not the host's file */
};

struct layout {
    struct node **items; /* a directory comes before what is in it */
    size_t count;
    struct map by_path;      /* paths are the host's */
    char *root;              /* the one that is / inside */
    char *working_directory; /* inside */
};

struct layout_request {
    const char *root;
    const struct mount_table *mounts;
    const struct map *hidden;
    const struct strings *shares;
    const struct workspace *workspace;
    char *const *command;
    const char *directory; /* inside, if it is not the caller's */
};

int layout_plan(struct layout *layout, const struct layout_request *request, struct error *error);
/* Fills in the items from `by_path`. */
void layout_index(struct layout *layout);

void layout_free(struct layout *layout);

/* The name inside for a path of the host. One that is not below the root keeps its name. */
const char *layout_inside(const struct layout *layout, const char *path);

static inline bool node_is_directory(const struct node *node)
{
    return node->kind <= NODE_STAND_IN;
}

static inline bool node_is_rebuilt(const struct node *node)
{
    return node->kind == NODE_REBUILT || node->kind == NODE_REBUILT_WITHIN;
}

static inline bool node_is_overlaid(const struct node *node)
{
    return node->kind == NODE_OVERLAY || node->kind == NODE_REBUILT;
}

static inline bool node_is_read_only(const struct node *node)
{
    return node->mount && (node->mount->flags & MS_RDONLY);
}

/* A read-only mount can do without an upper layer, which is most of what an overlay costs. */
static inline bool node_needs_upper(const struct node *node)
{
    return node->kind == NODE_REBUILT || (node->kind == NODE_OVERLAY && !node_is_read_only(node));
}

static inline const char *node_filesystem(const struct node *node)
{
    return node->mount ? node->mount->type : "unknown";
}
