/* The change set: how the files in a workspace differ from the real ones. */
#pragma once

#include <stdbool.h>
#include <sys/stat.h>

#include "base/cleanup.h"
#include "shm/record.h"

/* Workspaces and recordings hold these values. */
enum change_flag {
    CHANGE_CONTENT = 1 << 0,
    CHANGE_MODE = 1 << 1,
    CHANGE_OWNER = 1 << 2,
    CHANGE_ATTRIBUTES = 1 << 3,
    CHANGE_SECRET = 1 << 4,   /* it would replace something that the program could not see */
    CHANGE_TOO_DEEP = 1 << 5, /* its path is longer than PATH_MAX */
    CHANGE_SPLIT = 1 << 6,    /* the real file has other hard links, which did not change */
    CHANGE_TIME = 1 << 7,
    CHANGE_NONE = 1 << 8,      /* the workspace has this path, but the program left it as it was */
    CHANGE_RACED = 1 << 9,     /* the real file changed after the run began */
    CHANGE_REPLACED = 1 << 10, /* a directory through which nothing of the real one shows */
    CHANGE_LINKED = 1 << 11,   /* the stored file has other hard links */

    /* A rename is a deletion and a creation, and the second names the first in `from`. */
    CHANGE_MOVED_AWAY = 1 << 12,
    CHANGE_RENAMED = 1 << 13, /* its other flags compare it with what it was renamed from */
    CHANGE_CARRIED = 1 << 14, /* it is only a directory above it that was renamed */

    /* In the plan of a commit. */
    CHANGE_IN_PART = 1 << 15, /* a directory with changes in it that stay in the workspace */
    CHANGE_ALREADY = 1 << 16, /* the real file was like this before the commit */

    CHANGE_STAND_IN = 1 << 17, /* a directory that we made, without the real one's attributes */

    /* Never stored. */
    CHANGE_TOUCHED = 1 << 24, /* the latest run did something to the stored file */
    CHANGE_CHOSEN = 1 << 25,
    CHANGE_NEEDED = 1 << 26, /* a directory above something that is chosen */
    CHANGE_LEFT_OUT = 1 << 27,
};

enum {
    CHANGE_DIFFERENCES =
        CHANGE_CONTENT | CHANGE_MODE | CHANGE_OWNER | CHANGE_ATTRIBUTES | CHANGE_TIME,
    CHANGE_STORED_FLAGS = CHANGE_TOUCHED - 1,
};

enum change_kind {
    CHANGE_CREATED,
    CHANGE_MODIFIED,
    CHANGE_DELETED,
    CHANGE_KIND_LIMIT,
};

struct change {
    char *path;
    mode_t old_mode; /* 0 if the host has no such file */
    mode_t new_mode; /* 0 if the program removed it */
    off_t size;      /* the new one, or else the old */
    unsigned flags;
    char *from; /* the real path that this file was moved from, or NULL */

    /* With old_mode, these tell whether the real file is still the one that the program saw. */
    int64_t old_stamp;
    int64_t old_ctime; /* 0 if it has hard links, since a change to one of those moves it too */
};

/* In the order of a walk: a directory comes right before what is in it. */
struct changes {
    struct change *items;
    size_t count;
};

#define auto_changes CLEANUP(changes_free)

extern const char *const change_kind_names[CHANGE_KIND_LIMIT];

static inline enum change_kind change_kind(const struct change *change)
{
    return !change->old_mode ? CHANGE_CREATED : change->new_mode ? CHANGE_MODIFIED : CHANGE_DELETED;
}

/* The mode of what is there now, or of what was removed. */
static inline mode_t change_mode(const struct change *change)
{
    return change->new_mode ? change->new_mode : change->old_mode;
}

/* Whether it takes a real directory away, and so all that is in it. */
static inline bool change_removes_tree(const struct change *change)
{
    return S_ISDIR(change->old_mode) && !S_ISDIR(change->new_mode);
}

/* Whether it is a change of its own to a reader, and not just a part of a rename. */
bool change_is_shown(const struct change *change);

/* The name of its kind, or "renamed". */
const char *change_verb(const struct change *change);

/* "file", "directory", "link" and so on. */
const char *change_type_name(mode_t mode);

/* Notes the real file as it is now. A mode of 0 means that there is none. */
void change_set_base(struct change *change, const struct stat *real);

/* Whether two entries for one path saw the same real file. Unless `strict`, its ctime may differ.
 */
bool change_same_base(const struct change *a, const struct change *b, bool strict);
bool change_base_is(const struct change *change, const struct stat *real, bool strict);

struct change *changes_find(const struct changes *changes, const char *path);

/* The nearest entry above a path, or NULL. */
struct change *changes_find_above(const struct changes *changes, const char *path);

/* The index after the last entry that lies below the one at `index`. */
size_t changes_subtree_end(const struct changes *changes, size_t index);

/* Adds a CHANGE_NONE entry for each directory that is above something to be written, and has none.
 */
void changes_add_parents(struct changes *changes);

/* Keeps the entries that have one of these flags; removes those that have. */
void changes_keep(struct changes *changes, unsigned flags);
void changes_drop(struct changes *changes, unsigned flags);

size_t changes_count_shown(const struct changes *changes);

/* Such as "3 created, 1 deleted", as a new string. */
char *changes_tally(const struct changes *changes);

/* The record borrows the change's paths. */
struct record change_to_record(const struct change *change);
void changes_add_record(struct changes *changes, const struct record_change *record);

void changes_free(struct changes *changes);
