#include "policy/keys.h"

#include <bsd/stdlib.h>
#include <bsd/string.h>
#include <ctype.h>
#include <fcntl.h>
#include <inttypes.h>
#include <sys/param.h>

#include "base/clock.h"
#include "base/file.h"
#include "base/json.h"
#include "base/memory.h"
#include "base/path.h"

enum key_type {
    KEY_INTEGER,
    KEY_SECONDS,
    KEY_REAL,
    KEY_CHOICE,
    KEY_BOOLEAN,
    KEY_TEXT, /* or null */
    KEY_PATH, /* or null */
    KEY_RULES,

    /* From here on, lists that an option adds to. */
    KEY_PATHS,
    KEY_NAMES,
    KEY_HOSTS,
    KEY_SYSCALLS,
};

struct key {
    const char *name;
    enum key_type type;
    size_t offset;
    int64_t least, most;
    const char *const *choices;
    bool is_live; /* a reload changes it */
    bool is_for_report;
    bool takes_null;
    bool adds_up; /* a later file lengthens the list, so that it cannot lift a ban by accident */
};

#define LIVE .is_live = true
#define REPORTED .is_for_report = true
#define AT(member) offsetof(struct policy, member)
#define CHOICES(...) .choices = ((const char *const[]){__VA_ARGS__, NULL})

static const struct key keys[] = {
    {"features.yara", KEY_BOOLEAN, AT(uses_yara), REPORTED},
    {"features.entropy", KEY_BOOLEAN, AT(uses_entropy), REPORTED},
    {"features.honeypots", KEY_BOOLEAN, AT(uses_decoys)},
    {"engine.watch", KEY_CHOICE, AT(watch), CHOICES("security", "all")},
    {"engine.timeout_s", KEY_SECONDS, AT(timeout), 0, 1000000000},
    {"engine.ring_size_mb", KEY_INTEGER, AT(ring_size_mb), 1, 1024},
    {"engine.lanes", KEY_INTEGER, AT(lanes), 1, POLICY_LANE_LIMIT, .takes_null = true},
    {"security.blocked_syscalls", KEY_SYSCALLS, AT(blocked_syscalls), LIVE, .adds_up = true},
    {"security.allowed_syscalls", KEY_SYSCALLS, AT(allowed_syscalls), LIVE, .takes_null = true},
    {"security.allow_fork", KEY_BOOLEAN, AT(allow_fork), LIVE},
    {"security.allow_exec", KEY_BOOLEAN, AT(allow_exec), LIVE},
    {"security.allow_socket", KEY_BOOLEAN, AT(allow_socket), LIVE},
    {"security.allow_signals", KEY_BOOLEAN, AT(allow_signals), LIVE},
    {"security.on_violation", KEY_CHOICE, AT(on_violation), CHOICES("deny", "kill", "log", "ask"),
     LIVE},
    {"security.thresholds.notable", KEY_INTEGER, AT(thresholds[VERDICT_NOTABLE]), 1, 1000, LIVE,
     REPORTED},
    {"security.thresholds.suspicious", KEY_INTEGER, AT(thresholds[VERDICT_SUSPICIOUS]), 1, 1000,
     LIVE, REPORTED},
    {"security.thresholds.dangerous", KEY_INTEGER, AT(thresholds[VERDICT_DANGEROUS]), 1, 1000, LIVE,
     REPORTED},
    {"security.kill_at_score", KEY_INTEGER, AT(kill_at_score), 1, 100, LIVE, .takes_null = true},
    {"security.yara_rules", KEY_PATHS, AT(yara_rules)},
    {"security.rules", KEY_RULES, AT(rules), LIVE, REPORTED},
    {"security.ignore_rules", KEY_NAMES, AT(ignore_rules), LIVE, REPORTED},
    {"vfs.root_dir", KEY_PATH, AT(root_directory)},
    {"vfs.cow_dir", KEY_PATH, AT(state_directory), .takes_null = true},
    {"vfs.read", KEY_PATHS, AT(read)},
    {"vfs.write", KEY_PATHS, AT(write)},
    {"vfs.deny", KEY_PATHS, AT(deny), LIVE, .adds_up = true},
    {"vfs.reveal", KEY_PATHS, AT(reveal)},
    {"vfs.share", KEY_PATHS, AT(share)},
    {"network.mode", KEY_CHOICE, AT(network_mode), .choices = network_mode_names, LIVE},
    {"network.allow", KEY_HOSTS, AT(allow), LIVE},
    {"monitor.max_memory_mb", KEY_INTEGER, AT(max_memory_mb), 0, INT32_MAX, LIVE},
    {"monitor.max_cpu_s", KEY_SECONDS, AT(max_cpu_time), 0, 1000000000, LIVE},
    {"monitor.max_processes", KEY_INTEGER, AT(max_processes), 0, INT32_MAX, LIVE},
    {"monitor.max_disk_mb", KEY_INTEGER, AT(max_disk_mb), 0, INT32_MAX, LIVE},
    {"monitor.audit_log_path", KEY_PATH, AT(audit_log), .takes_null = true},
    {"ui.refresh_ms", KEY_INTEGER, AT(ui.refresh_ms), 5, 10000},
    {"ui.history", KEY_INTEGER, AT(ui.history), 1, 10000000},
    {"ui.theme", KEY_CHOICE, AT(ui.theme), .choices = theme_names},
    {"test.network_mode", KEY_CHOICE, AT(test_network_mode), .choices = network_mode_names, LIVE},
    {"test.min_cores", KEY_INTEGER, AT(min_cores), 0, INT32_MAX, REPORTED},
    {"test.min_memory_mb", KEY_INTEGER, AT(min_memory_mb), 0, INT32_MAX, REPORTED},
    {"test.require_virtualization", KEY_BOOLEAN, AT(requires_virtualization), REPORTED},
    {"runtime.keep_env", KEY_NAMES, AT(keep_env)},
    {"ai.enabled", KEY_BOOLEAN, AT(ai.is_enabled)},
    {"ai.endpoint", KEY_TEXT, AT(ai.endpoint)},
    {"ai.model", KEY_TEXT, AT(ai.model)},
    {"ai.api_key_env", KEY_TEXT, AT(ai.key_variable)},
    {"ai.timeout_ms", KEY_INTEGER, AT(ai.timeout_ms), 1, 3600000},
    {"ai.temperature", KEY_REAL, AT(ai.temperature), 0, 2},
    {"ai.max_tokens", KEY_INTEGER, AT(ai.max_tokens), 1, 1000000},
};

static void *member_of(const struct key *key, const struct policy *policy)
{
    return (char *)policy + key->offset;
}

const struct key *key_find(const char *name)
{
    for (size_t i = 0; i < COUNT_OF(keys); i++)
        if (text_equal(keys[i].name, name))
            return &keys[i];
    return NULL;
}

bool key_is_section(const char *name)
{
    for (size_t i = 0; i < COUNT_OF(keys); i++)
        if (text_starts_with(keys[i].name, name) && keys[i].name[strlen(name)] == '.')
            return true;
    return false;
}

static const char *last_part(const char *name)
{
    const char *dot = strrchr(name, '.');
    return dot ? dot + 1 : name;
}

char *key_suggest(const char *name)
{
    auto_strings struct strings candidates = {0};
    for (size_t i = 0; i < COUNT_OF(keys); i++) {
        if (strcasecmp(last_part(keys[i].name), last_part(name)) == 0)
            return text_copy(keys[i].name); /* the right key in the wrong section */
        strings_add(&candidates, keys[i].name);
        for (const char *dot = keys[i].name; (dot = strchr(dot + 1, '.'));)
            strings_take(&candidates, must(strndup(keys[i].name, dot - keys[i].name)));
    }
    struct suggestion suggestion = {.typed = name};
    for (size_t i = 0; i < candidates.count; i++)
        suggestion_offer(&suggestion, candidates.items[i]);
    return text_copy(suggestion.nearest);
}

int key_choose(const char *const *choices, const char *word, struct error *error)
{
    char listed[512] = "";
    for (int i = 0; choices[i]; i++) {
        if (word && strcasecmp(choices[i], word) == 0)
            return i;
        strlcat(listed, i == 0 ? "" : choices[i + 1] ? ", " : " or ", sizeof listed);
        strlcat(listed, choices[i], sizeof listed);
    }
    return word ? error_set(error, "must be %s, not \"%s\"", listed, word)
                : error_set(error, "must be %s", listed);
}

static int set_number(const struct key *key, void *member, const json_t *value, struct error *error)
{
    if (key->takes_null && json_is_null(value)) {
        *(int64_t *)member = 0;
        return 0;
    }
    double number = json_number_value(value);
    bool fits =
        json_is_number(value) && number >= (double)key->least && number <= (double)key->most;
    if (key->type == KEY_REAL) {
        *(double *)member = number;
        return fits ? 0
                    : error_set(error, "must be a number from %" PRId64 " to %" PRId64, key->least,
                                key->most);
    }
    if (key->type == KEY_SECONDS) {
        if (!fits)
            return error_set(error, "must be a number of seconds, or 0 for no limit");
        *(int64_t *)member = MAX((int64_t)(number * SECOND + 0.5), number > 0);
        return 0;
    }
    if (!fits || number != (double)(int64_t)number)
        return error_set(error, "must be a whole number from %" PRId64 " to %" PRId64, key->least,
                         key->most);
    *(int64_t *)member = (int64_t)number;
    return 0;
}

static bool has_variable(const char *path)
{
    for (const char *at = path; (at = strchr(at, '$')); at++) {
        size_t length = strspn(at + 1, "ABCDEFGHIJKLMNOPQRSTUVWXYZ_");
        if (at[1] == '{' ||
            (length && (at == path || at[-1] == '/') && strchr("/", at[length + 1])))
            return true;
    }
    return false;
}

/* What a path cannot mean here, though it would to a shell. Taken as a name, it would deny nothing.
 */
static const char *find_shell_syntax(const char *path)
{
    const char *brace = strchr(path, '{');
    if (isspace((unsigned char)path[0]) || isspace((unsigned char)path[strlen(path) - 1]))
        return "begins or ends with a space";
    if (has_variable(path))
        return "has a variable, which is not expanded; write it out, or use ~ for your home";
    if (brace && brace[strcspn(brace, ",}/")] == ',' && strchr(brace, '}'))
        return "has braces, which are not expanded; give each path on its own";
    if (strstr(path, "**/"))
        return "has **, but a wildcard matches within one name; give each depth, as in */x and "
               "*/*/x";
    return NULL;
}

static int expand_path(const char *text, char **path, struct error *error)
{
    if (!text || !text[0])
        return error_set(error, "needs a path, in quotes");
    if (strlen(text) >= PATH_MAX)
        return error_set(error, "a path may be at most %d bytes long", PATH_MAX - 1);
    if (text[0] == '~' && text[1] && text[1] != '/')
        return error_set(error, "%s: ~ stands only for your own home; write this path out", text);
    if (text[0] == '~' && !path_home())
        return error_set(error, "%s: HOME is not set", text);
    auto_free char *expanded = text[0] == '~' ? path_join(path_home(), text + 1) : text_copy(text);
    *path = path_absolute(expanded);
    return *path ? 0 : error_errno(error, "%s: no working directory", text);
}

static int set_path(const struct key *key, char **member, const json_t *value, struct error *error)
{
    auto_free char *text = json_to_bytes(value);
    free(take_pointer(member));
    return json_is_null(value) && key->takes_null ? 0 : expand_path(text, member, error);
}

int syscall_set_add(struct syscall_set *set, const char *name, struct error *error)
{
    unsigned class = syscall_find_class(name);
    for (int number = 0; class && number < SYSCALL_LIMIT; number++)
        set->has[number] |= (syscall_table[number].classes & class) != 0;
    if (class)
        return 0;

    const char *invalid = NULL;
    bool numeric = isdigit((unsigned char)name[name[0] == '-']);
    int number = numeric ? (int)strtonum(name, 0, SYSCALL_LIMIT - 1, &invalid) : syscall_find(name);
    if (numeric && (invalid || !syscall_table[number].name))
        return error_set(error, "no syscall has the number %s", name);
    if (number < 0)
        return error_set(error, "unknown syscall \"%s\"; did you mean \"%s\"?", name,
                         syscall_suggest(name));
    set->has[number] = true;
    return 0;
}

static int add_item(const struct key *key, void *member, const char *text, struct error *error)
{
    if (key->type == KEY_SYSCALLS)
        return syscall_set_add(member, text, error);
    if (key->type == KEY_HOSTS) {
        CLEANUP(hosts_free) struct hosts trial = {0};
        strings_add(member, text);
        return hosts_add(&trial, text, error);
    }
    if (key->type == KEY_NAMES) {
        if (!text[0] || strchr(text, '='))
            return error_set(error, "\"%s\" is not a name", text);
        strings_add(member, text);
        return 0;
    }
    char *path;
    if (expand_path(text, &path, error) < 0)
        return -1;
    strings_take(member, path);
    const char *mistake =
        key->offset == offsetof(struct policy, deny) ? find_shell_syntax(text) : NULL;
    return mistake && !file_exists(AT_FDCWD, path) ? error_set(error, "\"%s\" %s", text, mistake)
                                                   : 0;
}

static int set_list(const struct key *key, void *member, const json_t *list, struct error *error)
{
    if (!json_is_array(list) && !(key->takes_null && json_is_null(list)))
        return error_set(error, "must be a list, in square brackets");
    if (!key->adds_up && key->type == KEY_SYSCALLS)
        *(struct syscall_set *)member = (struct syscall_set){.is_given = json_is_array(list)};
    else if (!key->adds_up)
        strings_free(member);
    size_t index;
    const json_t *item;
    json_array_foreach(list, index, item) {
        bool numbered = key->type == KEY_SYSCALLS && json_is_integer(item);
        if (!numbered && !json_is_string(item))
            return error_set(error, "item %zu must be a string, in quotes", index + 1);
        auto_free char *number = numbered ? text_format("%lld", json_integer_value(item)) : NULL;
        auto_free char *text = numbered ? NULL : json_to_bytes(item);
        if (add_item(key, member, numbered ? number : text, error) < 0)
            return -1;
    }
    return 0;
}

static int add_rules(json_t **member, const json_t *list, struct error *error)
{
    CLEANUP(rules_free) struct rules trial = {0};
    if (!json_is_array(list))
        return error_set(error, "must be a list, in square brackets");
    if (rules_add(&trial, list, error) < 0)
        return -1;
    *member = *member ? *member : json_array();
    return json_array_extend(*member, (json_t *)list);
}

int key_set(const struct key *key, struct policy *policy, const json_t *value, struct error *error)
{
    void *member = member_of(key, policy);
    switch (key->type) {
    case KEY_INTEGER:
    case KEY_SECONDS:
    case KEY_REAL:
        return set_number(key, member, value, error);
    case KEY_TEXT:
        free(*(char **)member);
        *(char **)member = json_to_bytes(value);
        return json_string_length(value) || json_is_null(value)
                   ? 0
                   : error_set(error, "must be text in quotes, or null");
    case KEY_CHOICE:
        return *(int *)member = key_choose(key->choices, json_string_value(value), error);
    case KEY_BOOLEAN:
        *(bool *)member = json_is_true(value);
        return json_is_boolean(value) ? 0
                                      : error_set(error, "must be true or false, without quotes");
    case KEY_PATH:
        return set_path(key, member, value, error);
    case KEY_RULES:
        return add_rules(member, value, error);
    case KEY_PATHS:
    case KEY_NAMES:
    case KEY_HOSTS:
    case KEY_SYSCALLS:
        break;
    }
    return set_list(key, member, value, error);
}

int key_set_from_text(const struct key *key, struct policy *policy, const char *text,
                      struct error *error)
{
    if (key->type >= KEY_PATHS)
        return add_item(key, member_of(key, policy), text, error);
    char *end;
    double number = strtod(text, &end);
    bool numeric = key->type <= KEY_SECONDS && !*end;
    auto_json json_t *value = numeric ? json_real(number) : json_from_bytes(text);
    return key_set(key, policy, value, error);
}

static json_t *syscalls_to_json(const struct key *key, const struct syscall_set *set)
{
    auto_strings struct strings names = {0};
    for (int number = 0; number < SYSCALL_LIMIT; number++)
        if (set->has[number] && syscall_table[number].name)
            strings_add(&names, syscall_table[number].name);
    strings_sort_unique(&names);
    return key->takes_null && !set->is_given ? json_null() : json_from_strings(&names);
}

static json_t *key_get(const struct key *key, const struct policy *policy)
{
    const void *member = member_of(key, policy);
    const int64_t *number = member;
    char *const *path = member;
    switch (key->type) {
    case KEY_INTEGER:
        return *number || !key->takes_null ? json_integer(*number) : json_null();
    case KEY_SECONDS:
        return *number % SECOND ? json_real((double)*number / SECOND)
                                : json_integer(*number / SECOND);
    case KEY_REAL:
        return *number ? json_real(*(const double *)member) : json_integer(0);
    case KEY_TEXT:
        return json_from_bytes(*path);
    case KEY_CHOICE:
        return json_string(key->choices[*(const int *)member]);
    case KEY_BOOLEAN:
        return json_boolean(*(const bool *)member);
    case KEY_PATH:
        return json_from_bytes(*path || key->takes_null ? *path : "/");
    case KEY_RULES:
        return *(json_t *const *)member ? json_deep_copy(*(json_t *const *)member) : json_array();
    case KEY_SYSCALLS:
        return syscalls_to_json(key, member);
    case KEY_PATHS:
    case KEY_NAMES:
    case KEY_HOSTS:
        break;
    }
    return json_from_strings(member);
}

static json_t *to_json(const struct policy *policy, bool only_for_report)
{
    json_t *document = json_object();
    for (const struct key *key = keys; key < keys + COUNT_OF(keys); key++) {
        if (only_for_report && !key->is_for_report)
            continue;
        auto_free char *name = text_copy(key->name);
        json_t *section = document;
        for (char *rest = name; strchr(rest, '.');)
            section = json_member(section, strsep(&rest, "."), json_object);
        json_object_set_new(section, last_part(key->name), key_get(key, policy));
    }
    return document;
}

json_t *keys_to_json(const struct policy *policy)
{
    return to_json(policy, false);
}

json_t *keys_for_report(const struct policy *policy)
{
    return to_json(policy, true);
}

void keys_describe(const struct policy *policy, struct strings *lines)
{
    for (const struct key *key = keys; key < keys + COUNT_OF(keys); key++) {
        auto_json json_t *value = key_get(key, policy);
        auto_free char *text = json_dumps(value, JSON_ENCODE_ANY | JSON_REAL_PRECISION(6));
        strings_take(lines, text_format("%s = %s", key->name, text));
    }
}

void keys_carry_over(const struct policy *old, struct policy *fresh, struct strings *changed,
                     struct strings *later)
{
    for (const struct key *key = keys; key < keys + COUNT_OF(keys); key++) {
        auto_json json_t *before = key_get(key, old), *after = key_get(key, fresh);
        if (json_equal(before, after))
            continue;
        strings_add(key->is_live ? changed : later, key->name);
        if (!key->is_live)
            key_set(key, fresh, before, &(struct error){0});
    }
}

void keys_free_values(struct policy *policy)
{
    for (const struct key *key = keys; key < keys + COUNT_OF(keys); key++) {
        if (key->type == KEY_PATH || key->type == KEY_TEXT)
            free_pointer(member_of(key, policy));
        if (key->type == KEY_RULES)
            json_decrefp(member_of(key, policy));
        if (key->type >= KEY_PATHS && key->type < KEY_SYSCALLS)
            strings_free(member_of(key, policy));
    }
}
