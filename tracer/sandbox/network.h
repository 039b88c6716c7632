/* The network as the sandbox has it: its mode, and the files that tell programs whom to ask for
 * names and whom to trust. */
#pragma once

#include "policy/policy.h"

#define RESOLVER_FILE "/etc/resolv.conf"
#define NETWORK_DIRECTORY "/run/network" /* in which we keep those files */

struct network {
    enum network_mode mode;
    struct error lack; /* why that is not the mode that was wanted, or empty */
    bool may_ask;      /* so a lookup may have to wait for the user */
    int channel;       /* init's end of the one to the gateway */
};

int network_plan(struct network *network, const struct options *options,
                 const struct policy *policy, struct error *error);

/* In init, once the root is in place and before any of it is made read-only. It adds to the
 * program's variables. */
int network_install_files(const struct network *network, struct strings *variables,
                          struct error *error);
