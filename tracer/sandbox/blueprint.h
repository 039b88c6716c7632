/* All that is decided about a sandbox before it exists. Its processes inherit this by fork. */
#pragma once

#include <signal.h>

#include "policy/tracing.h"
#include "tracer/sandbox/decoys.h"
#include "tracer/sandbox/descriptors.h"
#include "tracer/sandbox/environment.h"
#include "tracer/sandbox/grants.h"
#include "tracer/sandbox/layout.h"
#include "tracer/sandbox/network.h"
#include "tracer/sandbox/secrets.h"
#include "tracer/sandbox/terminal.h"

struct blueprint {
    /* Given. */
    char *const *command;
    struct workspace *workspace;
    bool testing;         /* scripts get their interpreter, and stragglers some time */
    bool learning;        /* stragglers get that time too, as a later run may see more of them */
    bool leads_group;     /* the caller made us the leader of a process group */
    sigset_t signal_mask; /* the caller's */

    bool is_bare; /* there is no sandbox, and nothing below is planned */
    struct tracing tracing;
    bool wants_details, sees_every_call;

    /* Planned. */
    struct mount_table mounts;
    struct secrets secrets;
    struct strings shares;
    struct strings policy_files;
    struct grants grants;
    int64_t largest_file; /* or 0 */
    struct layout layout;
    struct decoys decoys;
    struct layout decoy_layer;
    struct environment environment;
    struct network network;
    struct descriptors descriptors;
    struct terminal terminal;
    bool in_foreground; /* the program starts with the terminal */
};

/* Also resolves the policy's denied paths, so call it before the policy has readers. */
int blueprint_plan(struct blueprint *blueprint, const struct options *options,
                   struct policy *policy, struct error *error);
void blueprint_free(struct blueprint *blueprint);

static inline bool blueprint_has_decoys(const struct blueprint *blueprint)
{
    return blueprint->decoys.files.count || blueprint->decoys.variables.count;
}
