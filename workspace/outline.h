/* A change set as a person wants to read it: what matters most comes first, and a tree that is all
 * new or all gone is one line. */
#pragma once

#include "workspace/change.h"
#include "workspace/workspace.h"

enum rank {
    RANK_STARTUP,
    RANK_SECRET,
    RANK_EXECUTABLE,
    RANK_ORDINARY,
    RANK_LIMIT,
};

struct outline_row {
    struct change *change;
    enum rank rank;
    const char *remark; /* why it ranks above the ordinary */
    size_t folded;      /* how many changes below a directory this row stands for */
    off_t size;
};

struct outline {
    struct outline_row *items;
    size_t count;
};

#define auto_outline CLEANUP(outline_free)

/* A tree with more than `fold_above` entries is folded; start-up files in it keep their own rows.
 */
void outline_make(struct outline *outline, const struct changes *changes, const char *home,
                  size_t fold_above);

/* Adds phrases such as "executable" and "mode 644 to 755". */
void outline_add_details(const struct outline_row *row, struct strings *details);

/* Such as "created   /opt/x/ (312 entries, 1.2 MB)", as a new string that is not yet escaped. */
char *outline_describe(const struct outline_row *row);

/* The same, and where the workspace keeps the file. */
char *outline_describe_stored(const struct outline_row *row, const struct workspace *workspace);

void outline_free(struct outline *outline);
