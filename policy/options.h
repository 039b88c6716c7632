/* The command line. All the processes read it with this one table, and shadow-os hands its own on
 * to those that it starts. An option that names a policy key is the policy's top layer. */
#pragma once

#include <stdbool.h>
#include <stdio.h>

#include "base/error.h"
#include "base/strings.h"

/* The commands that an option is for. */
enum scope {
    SCOPE_RUN = 1 << 0,
    SCOPE_TEST = 1 << 1,
    SCOPE_TRACER = 1 << 2,
    SCOPE_DIFF = 1 << 3,
    SCOPE_DISCARD = 1 << 4,
    SCOPE_LIST = 1 << 5,
    SCOPE_DOCTOR = 1 << 6,
    SCOPE_COMMIT = 1 << 7,
    SCOPE_UNDO = 1 << 8,
    SCOPE_SNAPSHOT = 1 << 9,
    SCOPE_RESTORE = 1 << 10,
    SCOPE_LEARN = 1 << 11,
    SCOPE_SHOW_CONFIG = 1 << 12,
    SCOPE_VALIDATE_CONFIG = 1 << 13,
    SCOPE_TRACE = 1 << 14,
    SCOPE_BARE = 1 << 15, /* trace --no-sandbox */
    SCOPE_ATTACH = 1 << 16,
    SCOPE_REPLAY = 1 << 17,
    SCOPE_REPLAY_TRACE = 1 << 18,
    SCOPE_WATCH = 1 << 19,
    SCOPE_ANY = (1 << 20) - 1,
};

struct option_info;

struct option_use {
    const struct option_info *info;
    const char *value;
};

struct options {
    struct option_use *items; /* in the order given */
    size_t count;
    bool ended; /* by "--" */

    const char *workspace;
    const char *record;
    const char *report;
    const char *pcap;
    const char *fail_on;
    const char *output, *format, *string_limit, *replay;
    bool no_sandbox, trace, counts, failed, durations, all_targets, no_targets;
    bool headless, remove, quiet, help, version;
    bool stat, json, all, dry_run, force, interactive;

    /* Set by shadow-os for the processes that it starts. */
    const char *ring_fd, *gateway_ring_fd;
    const char *workspace_fd, *control_fd, *view_fd;
    const char *attach, *viewer_fd, *directory, *watching, *replaying;
    bool keep, at_prompt;
    bool restless; /* for tests: see tracer/crew.h */
    bool learning, testing, check_rules;
};

/* Reads options up to the first word that is not one, and moves `*argv` there. */
int options_parse(struct options *options, char ***argv, struct error *error);

/* Fails if an option was given that is not for this command. */
int options_check(const struct options *options, enum scope scope, const char *command,
                  struct error *error);

/* The value with which an option was given for the `nth` time, from 0; or NULL. */
const char *options_find(const struct options *options, const char *name, size_t nth);

size_t options_count(const struct options *options, const char *name);

/* Whether a run is for `trace` or `attach`. */
static inline bool options_trace(const struct options *options)
{
    return options->trace || options->attach;
}

const char *option_name(const struct option_use *use);

bool option_is_policy_file(const struct option_use *use);

/* The policy key that the option sets, or NULL. */
const char *option_policy_key(const struct option_use *use);

/* The descriptor that one of shadow-os's own options names, or -1. */
int option_descriptor(const char *value);

/* Adds those that are for some commands to another process's command line. */
void options_hand_on(const struct options *options, enum scope scope, struct strings *argv);

void options_print_help(FILE *stream, enum scope scope);
void options_free(struct options *options);
