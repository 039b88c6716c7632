/* In init: the mounts that keep vfs.deny. They can come and go under a running program. */
#pragma once

#include "base/error.h"
#include "base/map.h"
#include "base/strings.h"

struct masks {
    struct map mounted;
};

/* Once, before the program starts. */
int masks_prepare(struct error *error);

/* Leaves masks on just these paths, which are sorted. Names the processes that are inside a new
 * one. */
int masks_apply(struct masks *masks, const struct strings *paths, struct strings *inside,
                struct error *error);
