/* Matches paths against vfs.deny. The cost of a lookup hardly grows with the number of rules. */
#pragma once

#include <sys/stat.h>

#include "base/map.h"
#include "base/strings.h"

struct denied {
    struct map paths;        /* real ones */
    struct map patterns;     /* by the directory above the first wildcard, to struct strings */
    struct strings existing; /* the real paths that can be masked now, sorted */
    struct map linked;       /* the denied files that have other hard links, by identity */
};

/* Looks at the files below `root`, which is what the program has as /. */
void denied_resolve(struct denied *denied, const struct strings *patterns, const char *root,
                    bool with_links);

static inline bool denied_is_empty(const struct denied *denied)
{
    return !denied->paths.count && !denied->patterns.count;
}

bool denied_matches(const struct denied *denied, const char *real_path);

/* Whether a file, as stat shows it in the sandbox, is a denied one under another name. */
bool denied_is_linked_to(const struct denied *denied, const struct stat *status);

void denied_free(struct denied *denied);
