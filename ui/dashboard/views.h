/* The nine views: what each draws, and the keys that it has. */
#pragma once

#include "ui/dashboard/dashboard.h"

struct binding {
    wint_t key;
    const char *help; /* for the line of keys, or NULL */
    void (*perform)(struct dashboard *dashboard);
};

struct view_info {
    const char *name, *short_name;
    void (*draw)(struct dashboard *dashboard, struct box box);
    const struct binding *bindings; /* ends with no key; may be NULL */

    /* For a view that is a list. */
    enum table_name tables[2]; /* the same twice, if it has one */
    const struct column *columns;
    const char *when_empty;
};

extern const struct view_info views[VIEW_LIMIT];

/* Draws the present view's list; or gives its chosen row, or NULL. */
void views_draw_list(struct dashboard *dashboard, struct box box);
struct row *views_chosen_row(struct dashboard *dashboard);

/* Where the console is, or would be, in a view's box. */
struct box views_console_box(const struct dashboard *dashboard, struct box box);

/* Moves the choice by some rows, or to one on the screen. */
void views_move(struct dashboard *dashboard, int rows);
void views_click(struct dashboard *dashboard, int row);
void views_open_detail(struct dashboard *dashboard);

/* view_syscalls.c */
extern const struct binding syscall_bindings[];
void syscalls_draw(struct dashboard *dashboard, struct box box);
void syscalls_draw_stream(struct dashboard *dashboard, struct box box);
void syscalls_move(struct dashboard *dashboard, int rows);
void syscalls_click(struct dashboard *dashboard, int row);

/* view_files.c */
extern const struct binding file_bindings[];
void files_open_diff(struct dashboard *dashboard);
void files_refresh(struct dashboard *dashboard);
