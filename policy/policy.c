#include "policy/policy.h"

#include <ctype.h>
#include <fcntl.h>
#include <linux/landlock.h>
#include <sys/syscall.h>

#include "base/file.h"
#include "base/json.h"
#include "base/memory.h"
#include "base/path.h"
#include "policy/keys.h"
#include "policy/load_json.h"
#include "policy/load_plain.h"
#include "policy/load_profile.h"
#include "policy/profile.h"

enum {
    FILE_LIMIT_MB = 8
};

const char *const verdict_names[] = {"clean", "notable", "suspicious", "dangerous", NULL};

const char *const theme_names[] = {"dark", "light", "contrast", NULL};

static const struct policy defaults = {
    .uses_yara = true,
    .uses_entropy = true,
    .uses_decoys = true,
    .min_cores = 1,
    .ring_size_mb = 8,
    .allow_fork = true,
    .allow_exec = true,
    .allow_socket = true,
    .allow_signals = true,
    .test_network_mode = NETWORK_SINKHOLE,
    .max_processes = 4096,
    .ui = {.refresh_ms = 50, .history = 100000},
    .ai = {.timeout_ms = 20000, .max_tokens = 256},
    .thresholds = {[VERDICT_NOTABLE] = 10, [VERDICT_SUSPICIOUS] = 40, [VERDICT_DANGEROUS] = 70},
};

int policy_read_file(const char *path, char **text, struct error *error)
{
    auto_close int fd = open(path, O_RDONLY | O_CLOEXEC | O_NOCTTY);
    if (fd < 0)
        return error_errno(error, "cannot read the policy %s", path);
    auto_free char *contents = NULL;
    ssize_t length = file_read_all(fd, FILE_LIMIT_MB << 20, &contents);
    if (length == -EFBIG)
        return error_set(error, "%s: a policy may be at most %d MB", path, FILE_LIMIT_MB);
    if (length < 0)
        return error_code(error, length, "cannot read the policy %s", path);
    if (strlen(contents) != (size_t)length)
        return error_set(error, "%s: not UTF-8 text; save it as UTF-8", path);
    /* A comment would run on past a line that ends in a carriage return alone. */
    for (char *at = contents; (at = strchr(at, '\r')); at++)
        *at = at[1] == '\n' ? '\r' : '\n';
    static const char byte_order_mark[] = "\xef\xbb\xbf";
    *text = text_copy(contents +
                      (text_starts_with(contents, byte_order_mark) ? strlen(byte_order_mark) : 0));
    return 0;
}

enum policy_format policy_format_of(const char *path, const char *text)
{
    const char *extension = strrchr(path_name(path), '.');
    const char *start = text ? text + strspn(text, " \t\r\n") : "";
    if (extension && strcasecmp(extension, ".cfg") == 0)
        return FORMAT_CFG;
    if (extension && strcasecmp(extension, ".txt") == 0)
        return FORMAT_TXT;
    if (strstr(start, "\"defaultAction\""))
        return FORMAT_OCI;
    /* `learn --format txt` may have been given any name. */
    bool is_named_json = extension && strcasecmp(extension, ".json") == 0;
    return !is_named_json && isalnum((unsigned char)start[0]) ? FORMAT_TXT : FORMAT_JSON;
}

static int load_file(struct policy *policy, const char *path, struct error *error)
{
    static int (*const loaders[])(struct policy *, const char *, const char *,
                                  struct error *) = {[FORMAT_JSON] = load_json,
                                                     [FORMAT_TXT] = load_txt,
                                                     [FORMAT_OCI] = load_profile,
                                                     [FORMAT_CFG] = load_cfg};
    auto_free char *text = NULL;
    if (policy_read_file(path, &text, error) < 0)
        return -1;
    policy->has_file = true;
    policy->has_empty_file |= !text[0];
    return loaders[policy_format_of(path, text)](policy, path, text, error);
}

/* Returns whether they were named. The working directory is never searched: the project under test
 * could ship a policy. */
static bool find_files(const struct options *options, struct strings *paths)
{
    for (size_t i = 0; i < options->count; i++)
        if (option_is_policy_file(&options->items[i]))
            strings_add(paths, options->items[i].value);
    if (paths->count)
        return true;
    auto_free char *directory = path_xdg("XDG_CONFIG_HOME", ".config");
    if (directory)
        strings_take(paths, path_join(directory, "shadow_policy.json"));
    return false;
}

void policy_list_files(const struct options *options, struct strings *paths)
{
    auto_strings struct strings given = {0};
    find_files(options, &given);
    for (size_t i = 0; i < given.count; i++) {
        strings_take(paths, must(path_locate(given.items[i])));
        path_add_real(paths, given.items[i]);
    }
    strings_sort_unique(paths);
}

static int load_files(struct policy *policy, const struct options *options, struct error *error)
{
    auto_strings struct strings paths = {0};
    bool named = find_files(options, &paths);
    for (size_t i = 0; i < paths.count; i++)
        if ((named || file_exists(AT_FDCWD, paths.items[i])) &&
            load_file(policy, paths.items[i], error) < 0)
            return -1;
    return 0;
}

static int load_options(struct policy *policy, const struct options *options, struct error *error)
{
    for (size_t i = 0; i < options->count; i++) {
        const struct option_use *use = &options->items[i];
        const char *key = option_policy_key(use);
        if (key && key_set_from_text(key_find(key), policy, use->value, error) < 0)
            return error_wrap(error, "--%s", option_name(use));
    }
    return 0;
}

static int check_thresholds(const struct policy *policy, struct error *error)
{
    for (int verdict = VERDICT_SUSPICIOUS; verdict < VERDICT_LIMIT; verdict++)
        if (policy->thresholds[verdict] < policy->thresholds[verdict - 1])
            return error_set(error, "security.thresholds: %s is below %s", verdict_names[verdict],
                             verdict_names[verdict - 1]);
    return 0;
}

void policy_compile_rules(const struct policy *policy, struct rules *rules)
{
    rules_add_built_in(rules);
    for (size_t i = 0; i < json_array_size(policy->rules); i++) {
        auto_json json_t *one = json_pack("[O]", json_array_get(policy->rules, i));
        rules_add(rules, one, &(struct error){0}); /* it was checked when it was read */
    }
}

static int check_rules(const struct policy *policy, struct error *error)
{
    CLEANUP(rules_free) struct rules rules = {0};
    if (json_array_size(policy->rules) || policy->ignore_rules.count)
        policy_compile_rules(policy, &rules);
    return rules_check_names(&rules, &policy->ignore_rules, error);
}

static int check(const struct policy *policy, struct error *error)
{
    if (strings_contain(&policy->deny, "/"))
        return error_set(
            error, "vfs.deny: / cannot be denied, as nothing could run; vfs.read grants a part");

    return check_rules(policy, error) < 0 ? -1 : check_thresholds(policy, error);
}

static struct policy *new_policy(void)
{
    struct policy *policy = allocate(sizeof *policy);
    *policy = defaults;
    strings_add(&policy->read, "/");
    strings_add(&policy->write, "/");
    return policy;
}

int policy_load(const struct options *options, struct policy **policy, struct error *error)
{
    auto_policy struct policy *fresh = new_policy();
    if (load_files(fresh, options, error) < 0 || load_options(fresh, options, error) < 0 ||
        check(fresh, error) < 0)
        return -1;
    for (size_t i = 0; i < fresh->allow.count; i++)
        hosts_add(&fresh->hosts, fresh->allow.items[i], error);
    if (options->learning || (options_trace(options) && !options_find(options, "calls", 0)))
        fresh->watch = WATCH_ALL;
    *policy = take_pointer(&fresh);
    return 0;
}

int policy_load_recorded(const char *text, const struct options *options, struct policy **policy,
                         struct error *error)
{
    auto_policy struct policy *fresh = new_policy();
    if (load_json(fresh, "the recorded policy", text, error) < 0 ||
        (options_find(options, "config", 0) &&
         (load_files(fresh, options, error) < 0 || check(fresh, error) < 0)))
        return -1;
    *policy = take_pointer(&fresh);
    return 0;
}

int policy_load_one(const char *path, struct policy **policy, struct error *error)
{
    auto_policy struct policy *fresh = new_policy();
    if (load_file(fresh, path, error) < 0)
        return -1;
    if (check(fresh, error) < 0)
        return error_wrap(error, "%s", path);
    *policy = take_pointer(&fresh);
    return 0;
}

int policy_check_enforceable(const struct policy *policy, struct error *error)
{
    if ((policy_restricts(&policy->read) || policy_restricts(&policy->write)) &&
        syscall(SYS_landlock_create_ruleset, NULL, 0, LANDLOCK_CREATE_RULESET_VERSION) < 0)
        return error_errno(
            error,
            "vfs.read and vfs.write need Landlock (Linux 5.13, with landlock in the lsm= list)");
    return 0;
}

void policy_free(struct policy **policy)
{
    if (!*policy)
        return;
    keys_free_values(*policy);
    denied_free(&(*policy)->denied);
    hosts_free(&(*policy)->hosts);
    profile_free((*policy)->profile);
    free(take_pointer(policy));
}

enum network_mode policy_network_mode(const struct policy *policy, const struct options *options,
                                      bool *is_chosen)
{
    bool is_given = options_find(options, "net", 0);
    bool is_for_test = options->testing && !is_given;
    enum network_mode mode = is_for_test ? policy->test_network_mode : policy->network_mode;
    *is_chosen =
        is_given || mode != (is_for_test ? defaults.test_network_mode : defaults.network_mode);
    return mode;
}

int policy_failing_verdict(const struct options *options, enum verdict *verdict,
                           struct error *error)
{
    int choice =
        options->fail_on ? key_choose(verdict_names, options->fail_on, error) : VERDICT_SUSPICIOUS;
    if (choice < 0)
        return error_wrap(error, "--fail-on");
    *verdict = choice;
    return 0;
}
