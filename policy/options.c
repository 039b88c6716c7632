#include "policy/options.h"

#include <bsd/stdlib.h>
#include <limits.h>

#include "base/memory.h"

enum option_kind {
    OPTION_FLAG,
    OPTION_TEXT,
    OPTION_REPEATED,
    OPTION_POLICY_FILE,
    OPTION_POLICY,
};

struct option_info {
    const char *name;
    char letter;
    enum scope scope;
    enum option_kind kind;
    size_t offset;
    const char *policy_key;
    const char *value_name;
    const char *help;
};

#define FLAG(member) OPTION_FLAG, offsetof(struct options, member), NULL, NULL
#define TEXT(member, value) OPTION_TEXT, offsetof(struct options, member), NULL, value
#define COUNTED OPTION_REPEATED, 0, NULL, NULL
#define REPEATED(value) OPTION_REPEATED, 0, NULL, value
#define POLICY_FILE OPTION_POLICY_FILE, 0, NULL, "FILE"
#define POLICY(key, value) OPTION_POLICY, 0, key, value

#define ANALYZED (SCOPE_RUN | SCOPE_TEST | SCOPE_LEARN | SCOPE_TRACE)
#define UNCONFINED (SCOPE_BARE | SCOPE_ATTACH)
#define PRINTS (SCOPE_TRACE | UNCONFINED | SCOPE_REPLAY_TRACE)
#define REPLAYS (SCOPE_REPLAY | SCOPE_REPLAY_TRACE)
#define RUNS (ANALYZED | SCOPE_TRACER)
#define ON_POLICY (RUNS | SCOPE_SHOW_CONFIG)
#define ON_WORKSPACE (SCOPE_DIFF | SCOPE_COMMIT | SCOPE_DISCARD | SCOPE_SNAPSHOT | SCOPE_RESTORE)

// clang-format off
static const struct option_info table[] = {
    {"headless", 0, ANALYZED | UNCONFINED | REPLAYS, FLAG(headless), "no dashboard: the program has the terminal, or the pipes"},
    {"config", 0, SCOPE_ANY, POLICY_FILE, "a policy; repeatable, later files on top"},
    {"workspace", 'w', RUNS | ON_WORKSPACE | SCOPE_WATCH, TEXT(workspace, "NAME"),
     "use or continue this workspace"},
    {"rm", 0, RUNS, FLAG(remove), "discard the workspace at the end"},
    {"net", 0, ON_POLICY, POLICY("network.mode", "MODE"),
     "allowlist, sinkhole, monitor, loopback_only or block_all"},
    {"allow-host", 0, ON_POLICY, POLICY("network.allow", "HOST[:PORT]"),
     "a name, *.suffix, address or range that may be reached"},
    {"publish", 0, RUNS, REPEATED("PORT"), "make a server inside reachable on the host's loopback"},
    {"deny", 0, ON_POLICY, POLICY("vfs.deny", "PATH"), "forbid a path"},
    {"reveal", 0, ON_POLICY, POLICY("vfs.reveal", "PATH"), "show the program a real secret"},
    {"share", 0, ON_POLICY, POLICY("vfs.share", "PATH"), "let the program write to the real files there"},
    {"keep-env", 0, ON_POLICY, POLICY("runtime.keep_env", "NAME"), "keep a secret variable"},
    {"watch", 0, ON_POLICY | UNCONFINED, POLICY("engine.watch", "security|all"), "which syscalls are recorded"},
    {"timeout", 0, ON_POLICY | UNCONFINED, POLICY("engine.timeout_s", "SECONDS"), "end the run after this long"},
    {"yara", 0, ANALYZED | SCOPE_SHOW_CONFIG, POLICY("security.yara_rules", "PATH"),
     "more YARA rules: a file or a folder"},
    {"record", 0, RUNS | UNCONFINED, TEXT(record, "FILE"), "write a recording"},
    {"report", 0, ANALYZED | UNCONFINED | SCOPE_REPLAY, TEXT(report, "FILE"), "write the report: *.json, *.html, or else text"},
    {"pcap", 0, RUNS, TEXT(pcap, "FILE"), "write the packets"},
    {"replay", 0, SCOPE_RUN, TEXT(replay, "FILE"), "show this recording first"},
    {"fail-on", 0, SCOPE_TEST | SCOPE_REPLAY, TEXT(fail_on, "VERDICT"),
     "test: exit with 1 from this verdict up (suspicious)"},
    {"output", 'o', SCOPE_LEARN | PRINTS, TEXT(output, "FILE"),
     "where the trace goes; learn: the policy to write or widen"},
    {"format", 0, SCOPE_LEARN, TEXT(format, "json|txt|oci"), "learn: its format"},
    {"attach", 'p', SCOPE_TRACE | SCOPE_ATTACH, TEXT(attach, "PID"), "trace: the same as `attach PID`"},
    {"no-sandbox", 0, SCOPE_TRACE | SCOPE_BARE, FLAG(no_sandbox), "trace: confine nothing"},
    {"trace", 0, SCOPE_REPLAY_TRACE, FLAG(trace), "replay: print the syscalls"},
    {"calls", 'e', PRINTS, REPEATED("LIST"), "trace: only these calls or classes; ! turns it round"},
    {"failed", 'Z', PRINTS, FLAG(failed), "trace: only calls that failed"},
    {"path", 'P', PRINTS, REPEATED("PATH"), "trace: only calls on this path"},
    {"counts", 'c', PRINTS, FLAG(counts), "trace: a table of counts in place of the calls"},
    {"timestamps", 't', PRINTS, COUNTED, "trace: the time of day; twice, with microseconds"},
    {"durations", 'T', PRINTS, FLAG(durations), "trace: how long each call took"},
    {"string-limit", 's', PRINTS, TEXT(string_limit, "N"), "trace: how much of a string to show (32)"},
    {"all-targets", 'y', PRINTS, FLAG(all_targets), "trace: show where every descriptor leads"},
    {"no-targets", 0, PRINTS, FLAG(no_targets), "trace: show descriptors as bare numbers"},
    {"follow", 'f', PRINTS, COUNTED, "trace: follow children, as it always does"},
    {"quiet", 'q', RUNS | UNCONFINED | REPLAYS, FLAG(quiet), "no closing summary"},
    {"stat", 0, SCOPE_DIFF, FLAG(stat), "diff: one line for each change"},
    {"json", 0, SCOPE_DIFF | SCOPE_LIST | PRINTS, FLAG(json), "diff, list, trace: print JSON"},
    {"dry-run", 0, SCOPE_COMMIT, FLAG(dry_run), "commit: print the plan, and change nothing"},
    {"interactive", 'i', SCOPE_COMMIT, FLAG(interactive), "commit: ask about each change"},
    {"force", 0, SCOPE_COMMIT | SCOPE_UNDO | SCOPE_SNAPSHOT, FLAG(force),
     "override a conflict, a setuid bit or a verdict; replace a snapshot"},
    {"all", 0, SCOPE_DISCARD, FLAG(all), "discard: every workspace that is not in use"},
    {"help", 'h', SCOPE_ANY, FLAG(help), "print this help"},
    {"version", 'V', SCOPE_ANY, FLAG(version), "print the version"},

    {"ring-fd", 0, 0, TEXT(ring_fd, "FD")},
    {"gateway-ring-fd", 0, 0, TEXT(gateway_ring_fd, "FD")},
    {"control-fd", 0, 0, TEXT(control_fd, "FD")},
    {"check-rules", 0, 0, FLAG(check_rules)},
    {"workspace-fd", 0, 0, TEXT(workspace_fd, "FD")},
    {"view-fd", 0, 0, TEXT(view_fd, "FD")},
    {"viewer-fd", 0, SCOPE_RUN | SCOPE_TEST | SCOPE_ATTACH, TEXT(viewer_fd, "FD")},
    {"directory", 0, SCOPE_RUN | SCOPE_TEST, TEXT(directory, "PATH")},
    {"keep", 0, SCOPE_RUN | SCOPE_TEST, FLAG(keep)},
    {"at-prompt", 0, SCOPE_RUN | SCOPE_TEST, FLAG(at_prompt)},
    {"restless", 0, RUNS, FLAG(restless)},
    {"watching", 0, 0, TEXT(watching, "NAME")},
    {"replaying", 0, 0, TEXT(replaying, "FILE")},
    {"learning", 0, 0, FLAG(learning)},
    {"testing", 0, 0, FLAG(testing)},
};
// clang-format on

static int fail_unknown(const char *name, struct error *error)
{
    struct suggestion suggestion = {.typed = name};
    for (size_t i = 0; i < COUNT_OF(table); i++)
        if (table[i].help)
            suggestion_offer(&suggestion, table[i].name);
    if (suggestion.distance <= strlen(suggestion.nearest) / 3)
        return error_set(error, "unknown option --%s; did you mean --%s?", name,
                         suggestion.nearest);
    return error_set(error, "unknown option --%s; --help lists the options", name);
}

static void store(struct options *options, const struct option_info *info, const char *value)
{
    void *member = (char *)options + info->offset;
    *array_push(options) = (struct option_use){info, value};
    switch (info->kind) {
    case OPTION_FLAG:
        *(bool *)member = true;
        break;
    case OPTION_TEXT:
        *(const char **)member = value;
        break;
    case OPTION_REPEATED:
    case OPTION_POLICY_FILE:
    case OPTION_POLICY:
        break;
    }
}

/* `attached` is a value in the option's own word, if there is one. */
static int take(struct options *options, const struct option_info *info, const char *attached,
                char ***argv, struct error *error)
{
    const char *value = attached;
    if (!info->value_name && attached)
        return error_set(error, "--%s takes no value", info->name);
    if (info->value_name && !attached && **argv && !text_starts_with(**argv, "--"))
        value = *(*argv)++;
    if (info->value_name && (!value || !value[0]))
        return error_set(error, "--%s needs a value: %s", info->name, info->value_name);
    store(options, info, value);
    return 0;
}

static int parse_long(struct options *options, const char *word, char ***argv, struct error *error)
{
    const char *end = strchrnul(word, '=');
    auto_free char *name = must(strndup(word, end - word));
    for (size_t i = 0; i < COUNT_OF(table); i++)
        if (text_equal(table[i].name, name))
            return take(options, &table[i], *end ? end + 1 : NULL, argv, error);
    return fail_unknown(name, error);
}

static int parse_letters(struct options *options, const char *letters, char ***argv,
                         struct error *error)
{
    for (const char *at = letters; *at; at++) {
        const struct option_info *info = table;
        while (info->letter != *at)
            if (++info == table + COUNT_OF(table))
                return error_set(error, "unknown option -%c; --help lists the options", *at);
        if (info->value_name)
            return take(options, info, at[1] ? at + 1 : NULL, argv, error);
        store(options, info, NULL);
    }
    return 0;
}

int options_parse(struct options *options, char ***argv, struct error *error)
{
    while (!options->ended && **argv && (**argv)[0] == '-' && (**argv)[1]) {
        const char *word = *(*argv)++;
        if (text_equal(word, "--"))
            options->ended = true;
        else if ((word[1] == '-' ? parse_long(options, word + 2, argv, error)
                                 : parse_letters(options, word + 1, argv, error)) < 0)
            return -1;
    }
    return 0;
}

int options_check(const struct options *options, enum scope scope, const char *command,
                  struct error *error)
{
    for (size_t i = 0; i < options->count; i++)
        if (!(options->items[i].info->scope & scope))
            return error_set(error, "--%s is not an option of %s", option_name(&options->items[i]),
                             command);
    return 0;
}

const char *options_find(const struct options *options, const char *name, size_t nth)
{
    for (size_t i = 0; i < options->count; i++)
        if (text_equal(options->items[i].info->name, name) && nth-- == 0)
            return options->items[i].value;
    return NULL;
}

size_t options_count(const struct options *options, const char *name)
{
    size_t count = 0;
    for (size_t i = 0; i < options->count; i++)
        count += text_equal(options->items[i].info->name, name);
    return count;
}

const char *option_name(const struct option_use *use)
{
    return use->info->name;
}

bool option_is_policy_file(const struct option_use *use)
{
    return use->info->kind == OPTION_POLICY_FILE;
}

const char *option_policy_key(const struct option_use *use)
{
    return use->info->policy_key;
}

int option_descriptor(const char *value)
{
    int fd = value ? (int)strtonum(value, 1, INT_MAX, NULL) : 0;
    return fd ? fd : -1;
}

void options_hand_on(const struct options *options, enum scope scope, struct strings *argv)
{
    for (size_t i = 0; i < options->count; i++) {
        const struct option_use *use = &options->items[i];
        if (use->info->scope & scope)
            strings_take(argv, use->value ? text_format("--%s=%s", use->info->name, use->value)
                                          : text_format("--%s", use->info->name));
    }
}

void options_print_help(FILE *stream, enum scope scope)
{
    for (const struct option_info *info = table; info < table + COUNT_OF(table); info++) {
        if (!(info->scope & scope) || !info->help)
            continue;
        const char letter[] = {'-', info->letter, ',', '\0'};
        auto_free char *form = text_format("%3s --%s %s", info->letter ? letter : "", info->name,
                                           info->value_name ? info->value_name : "");
        fprintf(stream, "  %-29s %s\n", form, info->help);
    }
}

void options_free(struct options *options)
{
    free(options->items);
}
