/* The compiled policy. Loaders build one from the defaults, the policy files and the command line,
 * in that order; after that nothing changes it. */
#pragma once

#include <stdint.h>

#include "base/error.h"
#include "base/strings.h"
#include "policy/denied.h"
#include "policy/hosts.h"
#include "policy/options.h"
#include "policy/rules.h"
#include "shm/syscalls.h"

enum watch {
    WATCH_SECURITY,
    WATCH_ALL,
};

/* What happens to a call that breaks a rule. */
enum action {
    ACTION_DENY,
    ACTION_KILL,
    ACTION_LOG,
    ACTION_ASK,
    ACTION_TRAP, /* a seccomp profile's: deny, and send SIGSYS */
};

enum verdict {
    VERDICT_CLEAN,
    VERDICT_NOTABLE,
    VERDICT_SUSPICIOUS,
    VERDICT_DANGEROUS,
    VERDICT_LIMIT,
};

enum theme {
    THEME_DARK,
    THEME_LIGHT,
    THEME_CONTRAST,
};

extern const char *const theme_names[];

struct syscall_set {
    bool is_given; /* and not null */
    bool has[SYSCALL_LIMIT];
};

struct profile;

enum {
    POLICY_LANE_LIMIT = 64
};

struct policy {
    bool uses_yara, uses_entropy, uses_decoys;
    enum watch watch;
    int64_t timeout; /* in nanoseconds; 0 for none */
    int64_t ring_size_mb;
    int64_t lanes; /* 0 for one on each core */

    struct syscall_set blocked_syscalls, allowed_syscalls;
    bool allow_fork, allow_exec, allow_socket, allow_signals;
    struct profile *profile; /* a seccomp profile, or NULL */
    enum action on_violation;
    bool kill_is_implied; /* by a file that is about syscalls and paths, and not about hosts */
    int64_t thresholds[VERDICT_LIMIT]; /* the score at which each verdict begins */
    int64_t kill_at_score;             /* 0 for none */
    json_t *rules;                     /* the user's, as written; or NULL */
    struct strings ignore_rules, yara_rules;

    /* The lists of paths hold absolute glob patterns. */
    char *state_directory; /* NULL for the default */
    char *root_directory;  /* NULL for / */
    struct strings read, write, deny, reveal, share;
    bool grants_no_devices;
    struct denied denied; /* `deny`, in the tracer, which resolves it before publishing */

    enum network_mode network_mode, test_network_mode;
    struct strings allow;
    struct hosts hosts; /* `allow`, compiled */

    int64_t max_processes, max_memory_mb, max_cpu_time, max_disk_mb; /* 0 for no limit */
    char *audit_log;
    int64_t min_cores, min_memory_mb;
    bool requires_virtualization;
    struct strings keep_env;

    struct {
        int64_t refresh_ms, history;
        enum theme theme;
    } ui;
    struct {
        bool is_enabled;
        char *endpoint, *model, *key_variable; /* or NULL */
        int64_t timeout_ms, max_tokens;
        double temperature;
    } ai;

    bool has_file, has_empty_file;
    unsigned generation; /* how many reloads came before it */
};

#define auto_policy CLEANUP(policy_free)

int policy_load(const struct options *options, struct policy **policy, struct error *error);

/* The defaults, the text from a recording, and the files that --config names. */
int policy_load_recorded(const char *text, const struct options *options, struct policy **policy,
                         struct error *error);

/* The defaults and one file. */
int policy_load_one(const char *path, struct policy **policy, struct error *error);

/* Adds the files that the policy comes from, or would come from if they existed. */
void policy_list_files(const struct options *options, struct strings *paths);

/* Reads the text of a policy file, within the limit on its size, and without a byte order mark. */
int policy_read_file(const char *path, char **text, struct error *error);

enum policy_format {
    FORMAT_JSON,
    FORMAT_TXT,
    FORMAT_OCI,
    FORMAT_CFG,
};

/* By the name's ending, and for JSON by the text, which may be NULL. */
enum policy_format policy_format_of(const char *path, const char *text);

/* Fails if this kernel could not keep one of its rules. */
int policy_check_enforceable(const struct policy *policy, struct error *error);

void policy_free(struct policy **policy);

static inline bool policy_restricts(const struct strings *granted)
{
    return !strings_contain(granted, "/");
}

/* The built-in rules and the user's. */
void policy_compile_rules(const struct policy *policy, struct rules *rules);

/* The mode for this run. `is_chosen` gets whether the user has asked for it. */
enum network_mode policy_network_mode(const struct policy *policy, const struct options *options,
                                      bool *is_chosen);

extern const char *const verdict_names[VERDICT_LIMIT + 1];

/* The verdict from which `test` fails. */
int policy_failing_verdict(const struct options *options, enum verdict *verdict,
                           struct error *error);
