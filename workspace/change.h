/* The change set: how the files in a workspace differ from the real ones. */
#pragma once

#include <stdbool.h>
#include <sys/stat.h>

#include "base/cleanup.h"
#include "shm/record.h"

/* Recordings hold these values. */
enum change_flag {
    CHANGE_CONTENT = 1 << 0,
    CHANGE_MODE = 1 << 1,
    CHANGE_OWNER = 1 << 2,
    CHANGE_ATTRIBUTES = 1 << 3,
    CHANGE_SECRET = 1 << 4,   /* it would replace something that the program could not see */
    CHANGE_TOO_DEEP = 1 << 5, /* a directory with paths in it that are longer than PATH_MAX */
    CHANGE_SPLIT = 1 << 6,    /* the real file has other hard links, which did not change */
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

/* "file", "directory", "link" and so on. */
const char *change_type_name(mode_t mode);

/* Such as "3 created, 1 deleted", as a new string. */
char *changes_tally(const struct changes *changes);

/* The record borrows the change's path. */
struct record change_to_record(const struct change *change);
void changes_add_record(struct changes *changes, const struct record_change *record);

void changes_free(struct changes *changes);
