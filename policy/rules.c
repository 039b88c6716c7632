#include "policy/rules.h"

#include "base/embed.h"
#include "base/json.h"
#include "base/memory.h"
#include "policy/keys.h"

EMBED(built_in_rules, "policy/rules.json");

enum {
    RULE_LIMIT = 2000,
    COUNT_LIMIT = 1000
};

const char *const event_names[] = {
    "exec",   "read",         "write",        "delete", "change",  "connect", "listen",  "syscall",
    "denial", "download-run", "remote-shell", "decoy",  "entropy", "gap",     "preload", NULL};

const char *const tag_names[] = {
    "failed",   "new",           "deleted",   "on-network", "secret",   "decoy",       "absent",
    "own",      "other-process", "truncate",  "created",    "modified", "setuid",      "in-project",
    "allowed",  "blocked",       "sinkholed", "local",      "lookup",   "by-address",  "private",
    "sent",     "written",       "argument",  "variable",   "encoded",  "packed",      "noise",
    "executed", "converted",     "connected", "append",     "empty",    "overwritten", "running",
    "hidden",   "system",        "issuer",    NULL};

const char *const severity_names[] = {"info", "low", "medium", "high", "critical", NULL};

int severity_points(enum severity severity)
{
    static const int points[] = {5, 10, 25, 40, 70};
    return points[severity];
}

/* Wherever a list may stand, so may one item alone. */
static size_t count_items(const json_t *value)
{
    return json_is_array(value) ? json_array_size(value) : value != NULL;
}

static const json_t *item_at(const json_t *value, size_t index)
{
    return json_is_array(value) ? json_array_get(value, index) : value;
}

static int check_keys(const json_t *object, const char *const *known, struct error *error)
{
    const char *name;
    const json_t *value;
    if (!json_is_object(object))
        return error_set(error, "must be an object, in braces");
    json_object_foreach((json_t *)object, name, value) {
        const char *const *key = known;
        while (*key && !text_equal(*key, name))
            key++;
        if (*key)
            continue;
        struct suggestion suggestion = {.typed = name};
        for (key = known; *key; key++)
            suggestion_offer(&suggestion, *key);
        return error_set(error, "unknown key \"%s\"; the nearest is \"%s\"", name,
                         suggestion.nearest);
    }
    return 0;
}

static int read_texts(const json_t *object, const char *key, struct strings *texts,
                      struct error *error)
{
    const json_t *value = json_object_get(object, key);
    if (value && !count_items(value))
        return error_set(error, "%s: the list is empty", key);
    for (size_t i = 0; i < count_items(value); i++) {
        if (!json_is_string(item_at(value, i)))
            return error_set(error, "%s: must be a string, or a list of them", key);
        strings_take(texts, json_to_bytes(item_at(value, i)));
    }
    return 0;
}

static int read_bits(const json_t *object, const char *key, const char *const *names,
                     uint64_t *bits, struct error *error)
{
    auto_strings struct strings words = {0};
    if (read_texts(object, key, &words, error) < 0)
        return -1;
    for (size_t i = 0; i < words.count; i++) {
        int bit = key_choose(names, words.items[i], error);
        if (bit < 0)
            return error_wrap(error, "%s", key);
        *bits |= UINT64_C(1) << bit;
    }
    return 0;
}

/* Patterns such as "*.txt" are slow to fail, and most targets fail them by their last byte. */
static void note_endings(struct condition *condition)
{
    for (size_t i = 0; i < condition->target.count; i++) {
        const char *pattern = condition->target.items[i];
        if (!pattern[0] || text_ends_with(pattern, "*") || text_equal(pattern, "~"))
            memset(condition->endings, UINT8_MAX, sizeof condition->endings);
        else
            setbit(condition->endings, (uint8_t)pattern[strlen(pattern) - 1]);
    }
}

static uint64_t find_excuses(const struct conditions *unless)
{
    uint64_t excuses = 0;
    for (const struct condition *at = unless->items; at < unless->items + unless->count; at++)
        if (at->events == UINT64_MAX && __builtin_popcountll(at->tags) == 1 && !at->target.count &&
            !at->detail.count && !at->program.count && !at->command.count && !at->ancestor.count)
            excuses |= at->tags;
    return excuses;
}

static int read_condition(const json_t *object, struct condition *condition, struct error *error)
{
    static const char *const keys[] = {"event",   "tags",    "target",   "detail",
                                       "program", "command", "ancestor", NULL};
    if (check_keys(object, keys, error) < 0 ||
        read_bits(object, "event", event_names, &condition->events, error) < 0 ||
        read_bits(object, "tags", tag_names, &condition->tags, error) < 0 ||
        read_texts(object, "target", &condition->target, error) < 0 ||
        read_texts(object, "detail", &condition->detail, error) < 0 ||
        read_texts(object, "program", &condition->program, error) < 0 ||
        read_texts(object, "command", &condition->command, error) < 0)
        return -1;
    note_endings(condition);
    return read_texts(object, "ancestor", &condition->ancestor, error);
}

static int read_conditions(const json_t *rule, const char *key, struct conditions *conditions,
                           struct error *error)
{
    const json_t *value = json_object_get(rule, key);
    bool needs_event = text_equal(key, "when");
    if (needs_event && !count_items(value))
        return error_set(error, "needs \"when\"");
    for (size_t i = 0; i < count_items(value); i++) {
        struct condition *condition = array_push(conditions);
        if (read_condition(item_at(value, i), condition, error) < 0)
            return error_wrap(error, "%s", key);
        if (needs_event && !condition->events)
            return error_set(error, "when: needs \"event\"");
        condition->events = condition->events ? condition->events : UINT64_MAX;
    }
    return 0;
}

/* Returns the number, or `usual` if it is not given. */
static int read_number(const json_t *rule, const char *key, int usual, int least, int most,
                       struct error *error)
{
    const json_t *value = json_object_get(rule, key);
    json_int_t number = json_integer_value(value);
    if (value && (!json_is_integer(value) || number < least || number > most))
        return error_set(error, "%s: must be a whole number from %d to %d", key, least, most);
    return value ? (int)number : usual;
}

static int read_rule(const json_t *object, struct rule *rule, struct error *error)
{
    static const char *const keys[] = {"name",   "severity", "summary", "when",  "unless",
                                       "points", "attack",   "count",   "after", NULL};
    static const char letters[] =
        "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-_";
    if (check_keys(object, keys, error) < 0)
        return -1;
    rule->name = json_to_bytes(json_object_get(object, "name"));
    rule->summary = json_to_bytes(json_object_get(object, "summary"));
    rule->attack = json_to_bytes(json_object_get(object, "attack"));
    if (!rule->name || !rule->name[0] || rule->name[strspn(rule->name, letters)])
        return error_set(error, "needs a \"name\" of letters, digits, - and _");
    if (!rule->summary || !rule->summary[0])
        return error_set(error, "needs a \"summary\", in quotes");
    if (!rule->attack && json_object_get(object, "attack"))
        return error_set(error, "attack: must be a string, in quotes");
    int severity =
        key_choose(severity_names, json_string_value(json_object_get(object, "severity")), error);
    if (severity < 0)
        return error_wrap(error, "severity");
    int count = read_number(object, "count", 1, 1, COUNT_LIMIT, error);
    int points = read_number(object, "points", severity_points(severity), 0, 100, error);
    rule->severity = severity;
    rule->count = count;
    rule->points = points;
    if (count < 0 || points < 0 || read_conditions(object, "when", &rule->when, error) < 0 ||
        read_conditions(object, "unless", &rule->unless, error) < 0)
        return -1;
    rule->excuses = find_excuses(&rule->unless);
    return read_texts(object, "after", &rule->after, error);
}

static void free_conditions(struct conditions *conditions)
{
    for (size_t i = 0; i < conditions->count; i++) {
        struct condition *at = &conditions->items[i];
        strings_free(&at->target);
        strings_free(&at->detail);
        strings_free(&at->program);
        strings_free(&at->command);
        strings_free(&at->ancestor);
    }
    free(conditions->items);
}

static void free_rule(struct rule *rule)
{
    free(rule->name);
    free(rule->summary);
    free(rule->attack);
    free_conditions(&rule->when);
    free_conditions(&rule->unless);
    strings_free(&rule->after);
}

int rules_add(struct rules *rules, const json_t *list, struct error *error)
{
    size_t index;
    const json_t *object;
    if (json_array_size(list) > RULE_LIMIT)
        return error_set(error, "there may be at most %d rules", RULE_LIMIT);
    json_array_foreach(list, index, object) {
        CLEANUP(free_rule) struct rule rule = {0};
        if (read_rule(object, &rule, error) < 0)
            return rule.name ? error_wrap(error, "rule \"%s\"", rule.name)
                             : error_wrap(error, "rule %zu", index + 1);
        struct rule *place = (struct rule *)rules_find(rules, rule.name);
        place = place ? place : array_push(rules);
        struct rule replaced = *place;
        *place = rule;
        rule = replaced;
    }
    return 0;
}

const char *rules_locate_fault(const char *key)
{
    const char *at = strchrnul(key, ':');
    at += strspn(at, ": \t\r\n");
    for (json_error_t end; *at == '[' || *at == ','; at += strspn(at, " \t\r\n")) {
        CLEANUP(free_rule) struct rule rule = {0};
        at += 1 + strspn(at + 1, " \t\r\n");
        auto_json json_t *object = json_loads(at, JSON_DISABLE_EOF_CHECK | JSON_DECODE_ANY, &end);
        if (read_rule(object, &rule, &(struct error){0}) < 0)
            return at;
        at += end.position;
    }
    return key;
}

void rules_add_built_in(struct rules *rules)
{
    struct error error;
    auto_json json_t *list = NULL;
    if (json_parse("rules.json", built_in_rules, &list, &error) < 0 ||
        rules_add(rules, list, &error) < 0)
        exit(error_report(&error));
}

static int check_name(const struct rules *rules, const char *name, struct error *error)
{
    struct suggestion suggestion = {.typed = name};
    if (text_starts_with(name, YARA_RULE_PREFIX) || rules_find(rules, name))
        return 0;
    for (size_t i = 0; i < rules->count; i++)
        suggestion_offer(&suggestion, rules->items[i].name);
    return error_set(error, "unknown rule \"%s\"; the nearest is \"%s\"", name, suggestion.nearest);
}

int rules_check_names(const struct rules *rules, const struct strings *ignored, struct error *error)
{
    for (size_t i = 0; i < ignored->count; i++)
        if (check_name(rules, ignored->items[i], error) < 0)
            return error_wrap(error, "security.ignore_rules");
    for (size_t index = 0; index < rules->count; index++) {
        const struct rule *rule = &rules->items[index];
        for (size_t i = 0; i < rule->after.count; i++)
            if (check_name(rules, rule->after.items[i], error) < 0)
                return error_wrap(error, "security.rules: rule \"%s\": after", rule->name);
    }
    return 0;
}

const struct rule *rules_find(const struct rules *rules, const char *name)
{
    for (size_t i = 0; i < rules->count; i++)
        if (text_equal(rules->items[i].name, name))
            return &rules->items[i];
    return NULL;
}

void rules_free(struct rules *rules)
{
    for (size_t i = 0; i < rules->count; i++)
        free_rule(&rules->items[i]);
    free(rules->items);
    *rules = (struct rules){0};
}
