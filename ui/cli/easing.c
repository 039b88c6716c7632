#include "ui/cli/easing.h"

#include <fcntl.h>

#include "base/file.h"
#include "base/json.h"
#include "base/memory.h"
#include "base/path.h"

#define HOSTS_RULE "network.allow"

static const char rules[] =
    HOSTS_RULE " security.blocked_syscalls security.allowed_syscalls security.allow_fork "
               "security.allow_exec security.allow_socket security.allow_signals";

static char *find_policy_file(const struct options *options)
{
    size_t count = options_count(options, "config");
    if (count)
        return text_copy(options_find(options, "config", count - 1));
    auto_free char *directory = path_xdg("XDG_CONFIG_HOME", ".config");
    return directory && directory_make(AT_FDCWD, directory, 0700) == 0
               ? path_join(directory, "shadow_policy.json")
               : NULL;
}

static bool add_host(json_t *document, const struct invocation *invocation, const char *host)
{
    json_t *section = json_member(document, "network", json_object);
    /* This list replaces an earlier file's, so it has to begin with that. The hosts that were given
     * as options come last, and are not the files'. */
    struct strings earlier = invocation->policy->allow;
    earlier.count -= options_count(&invocation->options, "allow-host");
    if (!json_object_get(section, "allow"))
        json_object_set_new(section, "allow", json_from_strings(&earlier));
    return json_array_append_new(json_object_get(section, "allow"), json_from_bytes(host)) == 0;
}

/* Fails if the file does not hold the rule in a form that can be eased. */
static bool allow_syscall(json_t *document, const char *key, const char *name)
{
    json_t *section = json_member(document, "security", json_object);
    json_t *list = json_object_get(section, key), *item;
    size_t index;
    if (text_starts_with(key, "allow_"))
        return json_object_set_new(section, key, json_true()) == 0;
    if (text_equal(key, "allowed_syscalls"))
        return json_array_append_new(list, json_from_bytes(name)) == 0;
    json_array_foreach(list, index, item)
        if (json_is_string(item) && strcasecmp(json_string_value(item), name) == 0)
            return json_array_remove(list, index) == 0;
    return false;
}

static int read_policy(const char *path, json_t **document, struct error *error)
{
    auto_free char *text = NULL;
    if (file_exists(AT_FDCWD, path) && policy_read_file(path, &text, error) < 0)
        return -1;
    if (policy_format_of(path, text) != FORMAT_JSON)
        return error_set(error, "%s is not a JSON policy", path);
    return json_parse(path, text ? text : "{}", document, error);
}

int easing_save(const struct invocation *invocation, const char *rule, const char *subject,
                char **path, struct error *error)
{
    CLEANUP(hosts_free) struct hosts trial = {0};
    auto_json json_t *document = NULL;
    bool is_host = text_equal(rule, HOSTS_RULE);
    if (strchr(rule, ' ') || !text_has_word(rules, rule))
        return error_set(error, "%s cannot be eased from the dashboard", rule);
    if (is_host && hosts_add(&trial, subject, error) < 0)
        return -1;
    if (!(*path = find_policy_file(&invocation->options)))
        return error_set(error, "there is no place for a policy file");
    if (read_policy(*path, &document, error) < 0)
        return -1;
    if (is_host ? !add_host(document, invocation, subject)
                : !allow_syscall(document, strchr(rule, '.') + 1, subject))
        return error_set(error, "%s does not name %s in %s", *path, subject, rule);
    auto_free char *dumped = must(json_dumps(document, JSON_INDENT(2) | JSON_REAL_PRECISION(9)));
    auto_free char *fresh = text_format("%s\n", dumped);
    int result = file_replace(*path, fresh);
    return result < 0 ? error_code(error, result, "cannot write %s", *path) : 0;
}
