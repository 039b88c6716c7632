/* In init: makes an old directory one that the overlay will rename, by moving all that is in it to
 * a new sibling, and putting the sibling in its place. To the program nothing changes but inode
 * numbers. */
#pragma once

/* Returns -errno, with all as it was; or MOVER_STUCK, with a part of it in the sibling. */
enum {
    MOVER_STUCK = 1
};

int mover_rebuild(int parent, const char *name);
