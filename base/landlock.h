/* A Landlock ruleset, for whichever of the rights this kernel knows. */
#pragma once

#include <linux/landlock.h>
#include <stdint.h>

/* By number, for headers that are older than the kernel. */
#define ACCESS_REFER (UINT64_C(1) << 13)
#define ACCESS_TRUNCATE (UINT64_C(1) << 14)

#define ACCESS_READ                                                                                \
    (LANDLOCK_ACCESS_FS_EXECUTE | LANDLOCK_ACCESS_FS_READ_FILE | LANDLOCK_ACCESS_FS_READ_DIR)
#define ACCESS_WRITE (((ACCESS_TRUNCATE << 1) - 1) & ~ACCESS_READ)
#define ACCESS_TO_FILES                                                                            \
    (LANDLOCK_ACCESS_FS_EXECUTE | LANDLOCK_ACCESS_FS_READ_FILE | LANDLOCK_ACCESS_FS_WRITE_FILE |   \
     ACCESS_TRUNCATE)

struct ruleset {
    int fd; /* -1 without Landlock */
    uint64_t handled;
    int failure; /* the first, as -errno */
};

/* These rights are going to be refused, except where a rule allows them. */
struct ruleset landlock_begin(uint64_t rights);

/* Takes over the descriptor. A path that is not there gets no rule. */
void landlock_allow(struct ruleset *ruleset, int opened, uint64_t rights);

/* Binds this thread and those that it starts, and closes the ruleset. Returns -errno on failure. */
int landlock_enforce(struct ruleset *ruleset);
