/* vfs.read and vfs.write. Landlock keeps them, with read-only mounts for what Landlock lets
 * through, such as chmod. They are fixed for the length of a run. */
#pragma once

#include "base/map.h"
#include "policy/policy.h"

struct grants {
    bool limits_reading, limits_writing;
    bool has_devices;
    struct map read, write; /* real paths inside */
};

/* In the tracer. */
void grants_plan(struct grants *grants, const struct policy *policy, const char *root);

/* Whether a real path is granted, as far as its name can tell. */
bool grants_allow(const struct grants *grants, const char *path, bool for_writing);

/* Whether a granted path is at or below this one. Landlock knows it by its inode. */
bool grants_start_within(const struct grants *grants, const char *path);

/* In init, once the new root is in place. */
int grants_mount(const struct grants *grants, struct error *error);

/* In the first process. `program` and its interpreters are granted too. */
int grants_enforce(const struct grants *grants, const char *program, struct error *error);

void grants_free(struct grants *grants);
