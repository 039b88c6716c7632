#include "policy/load_plain.h"

#include <libconfig.h>

#include "base/memory.h"
#include "policy/keys.h"

static void imply_kill(struct policy *policy)
{
    policy->kill_is_implied |= policy->on_violation != ACTION_KILL;
    policy->on_violation = ACTION_KILL;
}

#define SPACES " \t\r\n"

int load_txt(struct policy *policy, const char *path, const char *text, struct error *error)
{
    const struct key *key = key_find("security.allowed_syscalls");
    auto_free char *copy = text_copy(text);
    char *rest = copy;
    policy->allowed_syscalls = (struct syscall_set){.is_given = true};
    imply_kill(policy);
    for (int number = 1; rest; number++) {
        char *line = strsep(&rest, "\n");
        *strchrnul(line, '#') = '\0';
        for (const char *word; (word = strsep(&line, SPACES ","));)
            if (word[0] && key_set_from_text(key, policy, word, error) < 0)
                return error_wrap(error, "%s:%d", path, number);
    }
    return 0;
}

static const struct setting {
    const char *name;
    const char *keys[2]; /* of lists, */
    size_t offset;       /* or of a privilege */
} settings[] = {
    {"read", {"vfs.read"}},
    {"read_write", {"vfs.read", "vfs.write"}},
    {"read-write", {"vfs.read", "vfs.write"}},
    {"fork", .offset = offsetof(struct policy, allow_fork)},
    {"exec", .offset = offsetof(struct policy, allow_exec)},
    {"socket", .offset = offsetof(struct policy, allow_socket)},
};

static int add_paths(struct policy *policy, const struct setting *setting, const char *list,
                     struct error *error)
{
    if (!list)
        return error_set(error, "must be paths in quotes, with commas between them");
    auto_free char *copy = text_copy(list);
    for (char *rest = copy, *path; (path = strsep(&rest, ","));) {
        path += strspn(path, SPACES);
        for (char *end = path + strlen(path); end > path && strchr(SPACES, end[-1]);)
            *--end = '\0';
        for (size_t i = 0; path[0] && i < COUNT_OF(setting->keys) && setting->keys[i]; i++)
            if (key_set_from_text(key_find(setting->keys[i]), policy, path, error) < 0)
                return -1;
    }
    return 0;
}

static int apply(struct policy *policy, const struct setting *setting,
                 const config_setting_t *value, struct error *error)
{
    if (setting->offset) {
        *(bool *)((char *)policy + setting->offset) = config_setting_get_bool(value);
        return config_setting_type(value) == CONFIG_TYPE_BOOL
                   ? 0
                   : error_set(error, "must be true or false, without quotes");
    }
    if (!config_setting_is_aggregate(value))
        return add_paths(policy, setting, config_setting_get_string(value), error);
    for (int i = 0; i < config_setting_length(value); i++)
        if (add_paths(policy, setting, config_setting_get_string_elem(value, i), error) < 0)
            return -1;
    return 0;
}

static int load_setting(struct policy *policy, const config_setting_t *value, struct error *error)
{
    struct suggestion suggestion = {.typed = config_setting_name(value)};
    for (const struct setting *setting = settings; setting < settings + COUNT_OF(settings);
         setting++) {
        if (strcasecmp(setting->name, suggestion.typed) == 0)
            return apply(policy, setting, value, error) < 0 ? error_wrap(error, "%s", setting->name)
                                                            : 0;
        suggestion_offer(&suggestion, setting->name);
    }
    return error_set(error, "unknown key \"%s\"; the nearest is \"%s\"", suggestion.typed,
                     suggestion.nearest);
}

/* libconfig compares each setting with all before it, and has a stack of fixed size for brackets.
 */
static int check_size(const char *path, const char *text, struct error *error)
{
    enum {
        MARK_LIMIT = 2000
    };
    size_t count = 0;
    for (const char *at = text; (at = strpbrk(at, "=:([{")); at++)
        count += at[0] != '=' || at[1] != '=';
    if (count > MARK_LIMIT)
        return error_set(error, "%s: a .cfg file may have at most %d settings and brackets", path,
                         MARK_LIMIT);
    return 0;
}

int load_cfg(struct policy *policy, const char *path, const char *text, struct error *error)
{
    CLEANUP(config_destroy) config_t config;
    config_init(&config);
    if (check_size(path, text, error) < 0)
        return -1;
    /* A reload would not notice a change to an included file. */
    if (strstr(text, "@include"))
        return error_set(error, "%s: @include is not supported; give --config for each file", path);
    /* libconfig wants a line end after a last comment. */
    auto_free char *ended = text_format("%s\n", text);
    if (!config_read_string(&config, ended))
        return error_set(error,
                         "%s:%d: %s; each key stands once, as in read = \"/a,/b\" or fork = true",
                         path, config_error_line(&config), config_error_text(&config));

    strings_free(&policy->read);
    strings_free(&policy->write);
    policy->allow_fork = policy->allow_exec = policy->allow_socket = policy->allow_signals = false;
    policy->grants_no_devices = true;
    imply_kill(policy);
    const config_setting_t *root = config_root_setting(&config);
    for (int i = 0; i < config_setting_length(root); i++) {
        const config_setting_t *value = config_setting_get_elem(root, i);
        if (load_setting(policy, value, error) < 0)
            return error_wrap(error, "%s:%u", path, config_setting_source_line(value));
    }
    return 0;
}
