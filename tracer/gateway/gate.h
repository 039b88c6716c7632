/* Decides what may leave. It knows the policy, and which names lie behind which address. */
#pragma once

#include "policy/policy.h"
#include "shm/record.h"

struct gate {
    enum network_mode mode;
    enum action on_violation;
    struct hosts hosts;
    struct map names;     /* an address, as text, to struct strings, the latest last */
    struct map sinkholes; /* a name to the address that it was given */
    size_t name_count;
    struct strings answered; /* the entries that are not to be asked about again */
};

struct passage {
    enum flow_action action;
    bool is_violation;  /* it is blocked, or allowed only to be logged */
    bool needs_address; /* no entry for a name would let it through */
};

/* Takes the names that a program can find without asking us. */
void gate_read_hosts_file(struct gate *gate, const char *path);

void gate_note_name(struct gate *gate, const struct address *address, const char *name);
struct address gate_sinkhole_address(struct gate *gate, const char *name);

/* The name that is most likely meant by an address, or NULL. */
const char *gate_name_of(const struct gate *gate, const struct endpoint *endpoint);

/* Where an address that the program uses really leads. */
struct endpoint gate_destination(const struct endpoint *endpoint);

struct passage gate_judge_lookup(const struct gate *gate, const char *name);
struct passage gate_judge_connection(const struct gate *gate, const struct endpoint *destination,
                                     int transport);

/* For a site that is named on a connection that was allowed. */
struct passage gate_judge_site(const struct gate *gate, const struct endpoint *destination,
                               const char *site, int site_port);
