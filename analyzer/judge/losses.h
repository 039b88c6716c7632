/* Tells a file that was destroyed from one that lives on: compressed, converted, copied or in an
 * archive. It goes by files' names, since a call may reach one through a link or a renamed
 * directory. */
#pragma once

#include "analyzer/judge/process.h"
#include "base/map.h"
#include "workspace/change.h"

struct losses {
    struct map removed;  /* to the image that removed it */
    struct map archived; /* to the image that read it for an archive, or for its output */

    /* Of the files that the run leaves. */
    struct map stems;  /* of those in well-known formats */
    struct map copies; /* as NAME/SIZE */
    bool has_archive;
};

void losses_follow_exec(struct image *image);

/* `path` is the call's first. */
void losses_follow_call(struct losses *losses, struct image *image,
                        const struct record_syscall *call, const char *path);

/* Call it once the change set is whole, before the two below. */
void losses_note_survivors(struct losses *losses, const struct changes *changes);

/* NULL if this run did not remove it. */
const struct image *losses_find_remover(const struct losses *losses, const char *path);

bool losses_lives_on(const struct losses *losses, const struct changes *changes,
                     const struct change *deleted);

void losses_free(struct losses *losses);
