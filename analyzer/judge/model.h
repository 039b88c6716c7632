/* What a run did, built from its records and from nothing else. */
#pragma once

#include "analyzer/judge/judge.h"
#include "analyzer/judge/losses.h"
#include "analyzer/judge/needs.h"
#include "analyzer/judge/network.h"
#include "analyzer/judge/taint.h"
#include "base/map.h"
#include "workspace/change.h"

/* Past these a list stops growing, and the report says so. */
enum {
    MODEL_PATH_LIMIT = 200000,
    MODEL_ATTEMPT_LIMIT = 10000,
};

/* The rules that the tracer does not name, because the kernel keeps them. */
#define RULE_SECRET "vfs.secret"
#define RULE_HOSTS "network.allow"
#define RULE_NETWORK_MODE "network.mode"

struct place {
    enum place_kind kind;
    char *purpose;
    char *owners;
    char *services;
};

/* Something that one process tried, once or more. */
struct attempt {
    const struct image *image;
    int pid;
    size_t count;
    int64_t time; /* of the first */
    struct syscall_name syscall;
    char *target; /* a path or an address; may be empty */
    char *rule;   /* empty if none stood in the way */
    bool refused;

    const struct map_entry *secret; /* the place, if the target is in one */
};

struct attempts {
    struct attempt **items; /* in the order of their first times */
    size_t count;
    struct map by_key;
    struct map per_rule;
};

struct reloads {
    struct reload {
        int64_t time;
        bool accepted;
        char *changed, *needs_new_run, *message;
    } * items;
    size_t count;
};

/* A limit of the sandbox that the program ran into. */
enum obstacle {
    OBSTACLE_LEAK_SANITIZER,
    OBSTACLE_FOREIGN_OWNER,
    OBSTACLE_CROSS_DEVICE,
    OBSTACLE_CROSS_LINK,
    OBSTACLE_MOUNT_POINT,
    OBSTACLE_READ_ONLY_FILE,
    OBSTACLE_EMPTY_MOUNT,
    OBSTACLE_SPLIT_LINK,
    OBSTACLE_LIMIT,
};

struct model {
    bool started, ended;
    bool damaged; /* a record, or the change set, could not be read */
    struct strings command;
    char *directory;
    char *home;
    char *shell_directory;     /* where the first program has gone, or NULL */
    struct record_start start; /* its numbers only */
    struct record_end end;
    int64_t duration;

    struct map secrets;     /* path to struct place */
    struct map mounts;      /* likewise, for the empty, the rebuilt and the shared */
    struct map decoys;      /* likewise, and by $NAME */
    struct map decoys_read; /* to the last stranger that read each, or NULL */
    char *plain_directory;  /* the last that was found to be in no secret, and to hold none */
    bool has_shares;
    bool is_unconfined;
    struct strings hidden_variables;

    struct processes processes;
    struct map read;   /* paths */
    struct map denied; /* paths */
    struct map shared; /* paths that were written through to the host */
    struct changes changes;
    struct attempts denials;

    struct network network;
    char *obstacles[OBSTACLE_LIMIT]; /* the first path at which each was met */
    struct reloads reloads;
    char *passed_limit, *passed_by; /* the key, and the amount */
    char *workspace, *stored;       /* NULL if it was not kept */
    struct failures failures;
    struct needs needs;
    struct taint taint;
    struct losses losses;
    struct judge judge;
    struct strings gaps; /* what was not scanned */
    bool overflowed;

    uint64_t syscall_counts[SYSCALL_LIMIT];
    uint64_t other_syscalls; /* unknown numbers, and other architectures' */
    int64_t peak_memory_bytes;
    int64_t peak_cpu_percent;
};

void model_apply(struct model *model, const struct record *record);

/* After the last record. */
void model_finish(struct model *model);

/* Whether the run was seen from its start to its end. */
bool model_is_complete(const struct model *model);

void model_free(struct model *model);

/* For the parts of the judge that read syscalls. */

/* The entry of `secrets` that a path is in, or NULL. */
const struct map_entry *model_find_secret(struct model *model, const char *path);

void model_add_path(struct model *model, struct map *paths, const char *path);
void model_add_obstacle(struct model *model, enum obstacle obstacle, const char *path);

/* Counts an attempt, and returns it if it is new. */
struct attempt *model_add_denial(struct model *model, const struct record *record,
                                 const char *target, const char *rule);
