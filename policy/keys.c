#include "policy/keys.h"

#include <bsd/stdlib.h>
#include <bsd/string.h>
#include <ctype.h>
#include <inttypes.h>

#include "base/clock.h"
#include "base/json.h"
#include "base/memory.h"
#include "base/path.h"

enum key_type {
    KEY_INTEGER,
    KEY_SECONDS,
    KEY_CHOICE,
    KEY_PATH, /* or null */
    KEY_PATHS,
    KEY_NAMES,
    KEY_SYSCALLS,
};

struct key {
    const char *name;
    enum key_type type;
    size_t offset;
    int64_t least, most;
    const char *const *choices;
    bool adds_up; /* a later file lengthens the list, so that it cannot lift a ban by accident */
};

#define AT(member) offsetof(struct policy, member)
#define CHOICES(...) .choices = ((const char *const[]){__VA_ARGS__, NULL})

static const struct key keys[] = {
    {"engine.watch", KEY_CHOICE, AT(watch), CHOICES("security", "all")},
    {"engine.timeout_s", KEY_SECONDS, AT(timeout), 0, 1000000000},
    {"engine.ring_size_mb", KEY_INTEGER, AT(ring_size_mb), 1, 1024},
    {"security.blocked_syscalls", KEY_SYSCALLS, AT(blocked_syscalls), .adds_up = true},
    {"security.on_violation", KEY_CHOICE, AT(on_violation), CHOICES("deny", "kill", "log")},
    {"security.thresholds.notable", KEY_INTEGER, AT(thresholds[VERDICT_NOTABLE]), 1, 1000},
    {"security.thresholds.suspicious", KEY_INTEGER, AT(thresholds[VERDICT_SUSPICIOUS]), 1, 1000},
    {"security.thresholds.dangerous", KEY_INTEGER, AT(thresholds[VERDICT_DANGEROUS]), 1, 1000},
    {"vfs.cow_dir", KEY_PATH, AT(state_directory)},
    {"vfs.root_dir", KEY_PATH, AT(root_directory)},
    {"vfs.reveal", KEY_PATHS, AT(reveal)},
    {"vfs.share", KEY_PATHS, AT(share)},
    {"runtime.keep_env", KEY_NAMES, AT(keep_env)},
};

static void *member_of(const struct key *key, struct policy *policy)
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
    char listed[256] = "";
    for (int i = 0; choices[i]; i++) {
        if (word && strcasecmp(choices[i], word) == 0)
            return i;
        strlcat(listed, i == 0 ? "" : choices[i + 1] ? ", " : " or ", sizeof listed);
        strlcat(listed, choices[i], sizeof listed);
    }
    return word ? error_set(error, "must be %s, not \"%s\"", listed, word)
                : error_set(error, "must be %s", listed);
}

static int set_number(const struct key *key, int64_t *member, const json_t *value,
                      struct error *error)
{
    double number = json_number_value(value);
    bool fits =
        json_is_number(value) && number >= (double)key->least && number <= (double)key->most;
    if (key->type == KEY_SECONDS) {
        if (!fits)
            return error_set(error, "must be a number of seconds, or 0 for no limit");
        *member = (int64_t)(number * SECOND) + (number > 0);
        return 0;
    }
    if (!fits || number != (double)(int64_t)number)
        return error_set(error, "must be a whole number from %" PRId64 " to %" PRId64, key->least,
                         key->most);
    *member = (int64_t)number;
    return 0;
}

static int expand_path(const char *text, char **path, struct error *error)
{
    if (!text || !text[0])
        return error_set(error, "needs a path, in quotes");
    if (text[0] == '~' && text[1] && text[1] != '/')
        return error_set(error, "%s: ~ stands only for your own home; write this path out", text);
    if (text[0] == '~' && !path_home())
        return error_set(error, "%s: HOME is not set", text);
    auto_free char *expanded = text[0] == '~' ? path_join(path_home(), text + 1) : text_copy(text);
    *path = path_absolute(expanded);
    return *path ? 0 : error_errno(error, "%s: no working directory", text);
}

static int add_syscalls(struct syscall_set *set, const char *name, struct error *error)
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
        return add_syscalls(member, text, error);
    if (key->type == KEY_NAMES) {
        if (!text[0] || strchr(text, '='))
            return error_set(error, "\"%s\" is not the name of a variable", text);
        strings_add(member, text);
        return 0;
    }
    char *path;
    if (expand_path(text, &path, error) < 0)
        return -1;
    strings_take(member, path);
    return 0;
}

static int set_list(const struct key *key, void *member, const json_t *list, struct error *error)
{
    if (!json_is_array(list))
        return error_set(error, "must be a list, in square brackets");
    if (!key->adds_up)
        strings_free(member);
    size_t index;
    const json_t *item;
    json_array_foreach(list, index, item) {
        bool numbered = key->type == KEY_SYSCALLS && json_is_integer(item);
        if (!numbered && !json_is_string(item))
            return error_set(error, "item %zu must be a string, in quotes", index + 1);
        auto_free char *number = numbered ? text_format("%lld", json_integer_value(item)) : NULL;
        if (add_item(key, member, numbered ? number : json_string_value(item), error) < 0)
            return -1;
    }
    return 0;
}

int key_set(const struct key *key, struct policy *policy, const json_t *value, struct error *error)
{
    void *member = member_of(key, policy);
    switch (key->type) {
    case KEY_INTEGER:
    case KEY_SECONDS:
        return set_number(key, member, value, error);
    case KEY_CHOICE:
        return *(int *)member = key_choose(key->choices, json_string_value(value), error);
    case KEY_PATH:
        free(take_pointer((char **)member));
        return json_is_null(value) ? 0 : expand_path(json_string_value(value), member, error);
    case KEY_PATHS:
    case KEY_NAMES:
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

void keys_free_values(struct policy *policy)
{
    for (const struct key *key = keys; key < keys + COUNT_OF(keys); key++) {
        if (key->type == KEY_PATH)
            free_pointer(member_of(key, policy));
        if (key->type == KEY_PATHS || key->type == KEY_NAMES)
            strings_free(member_of(key, policy));
    }
}
