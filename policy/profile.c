#include "policy/profile.h"

#include <sys/utsname.h>

#include "base/identity.h"
#include "base/json.h"
#include "base/memory.h"
#include "policy/keys.h"

/* In order of strictness. */
enum outcome {
    ALLOW,
    LOG,
    FAIL,
    TRAP,
    KILL
};

enum comparison {
    NE,
    LT,
    LE,
    EQ,
    GE,
    GT,
    MASKED_EQ
};

static const char *const comparisons[] = {"SCMP_CMP_NE",        "SCMP_CMP_LT", "SCMP_CMP_LE",
                                          "SCMP_CMP_EQ",        "SCMP_CMP_GE", "SCMP_CMP_GT",
                                          "SCMP_CMP_MASKED_EQ", NULL};

static const struct {
    const char *name;
    enum outcome outcome;
    int error;
} actions[] = {
    {"SCMP_ACT_ALLOW", ALLOW},
    {"SCMP_ACT_LOG", LOG},
    {"SCMP_ACT_ERRNO", FAIL, EPERM},
    {"SCMP_ACT_TRACE", FAIL, ENOSYS}, /* as when there is no tracer of the program's own */
    {"SCMP_ACT_TRAP", TRAP, ENOSYS},
    {"SCMP_ACT_KILL", KILL, EPERM},
    {"SCMP_ACT_KILL_THREAD", KILL, EPERM},
    {"SCMP_ACT_KILL_PROCESS", KILL, EPERM},
};

/* Those that root keeps in the sandbox. An ordinary user has none. */
static const char root_capabilities[] = "CAP_CHOWN CAP_DAC_OVERRIDE CAP_FOWNER CAP_FSETID CAP_KILL "
                                        "CAP_SETGID CAP_SETUID CAP_NET_BIND_SERVICE CAP_SETFCAP";

struct argument_test {
    int index;
    enum comparison comparison;
    uint64_t value, second_value;
};

struct clause {
    enum outcome outcome;
    int error;
    size_t count;
    struct argument_test conditions[SYSCALL_ARGS];
};

struct clauses {
    struct clause *items;
    size_t count;
};

struct profile {
    char *text;
    struct clause fallback;
    struct clauses by_number[SYSCALL_LIMIT];
};

static bool holds(const struct argument_test *condition, const int64_t *args)
{
    uint64_t argument = args[condition->index], value = condition->value;
    switch (condition->comparison) {
    case NE:
        return argument != value;
    case LT:
        return argument < value;
    case LE:
        return argument <= value;
    case EQ:
        return argument == value;
    case GE:
        return argument >= value;
    case GT:
        return argument > value;
    case MASKED_EQ:
        break;
    }
    return (argument & value) == condition->second_value;
}

struct ruling profile_ruling(const struct profile *profile, int64_t number, const int64_t *args)
{
    static const enum action as_action[] = {
        [LOG] = ACTION_LOG, [FAIL] = ACTION_DENY, [TRAP] = ACTION_TRAP, [KILL] = ACTION_KILL};
    const struct clause *strictest = NULL;
    for (size_t i = 0; syscall_describe(number)->name && i < profile->by_number[number].count;
         i++) {
        const struct clause *clause = &profile->by_number[number].items[i];
        size_t held = 0;
        while (held < clause->count && holds(&clause->conditions[held], args))
            held++;
        if (held == clause->count && (!strictest || clause->outcome > strictest->outcome))
            strictest = clause;
    }
    strictest = strictest ? strictest : &profile->fallback;
    return (struct ruling){strictest->outcome == ALLOW ? NULL : PROFILE_RULE,
                           as_action[strictest->outcome], strictest->error};
}

/* The mildest and the strictest outcome that any arguments could get. */
static void find_range(const struct profile *profile, int64_t number, enum outcome range[2])
{
    bool falls_back = true;
    range[0] = KILL, range[1] = ALLOW;
    for (size_t i = 0; i <= profile->by_number[number].count; i++) {
        bool is_last = i == profile->by_number[number].count;
        const struct clause *clause =
            is_last ? &profile->fallback : &profile->by_number[number].items[i];
        if (is_last && !falls_back)
            break;
        falls_back &= clause->count > 0;
        range[0] = clause->outcome < range[0] ? clause->outcome : range[0];
        range[1] = clause->outcome > range[1] ? clause->outcome : range[1];
    }
}

bool profile_always_allows(const struct profile *profile, int64_t number)
{
    enum outcome range[2];
    find_range(profile, number, range);
    return range[1] == ALLOW;
}

bool profile_can_allow(const struct profile *profile, int64_t number)
{
    enum outcome range[2];
    find_range(profile, number, range);
    return range[0] <= LOG;
}

static int parse_action(const json_t *name, const json_t *number, struct clause *clause,
                        struct error *error)
{
    const char *text = json_string_value(name);
    struct suggestion suggestion = {.typed = text ? text : ""};
    for (size_t i = 0; i < COUNT_OF(actions); i++) {
        suggestion_offer(&suggestion, actions[i].name);
        if (!text || strcasecmp(text, actions[i].name) != 0)
            continue;
        clause->outcome = actions[i].outcome;
        clause->error = actions[i].error;
        if (!number || actions[i].error != EPERM)
            return 0;
        clause->error = (int)json_number_value(number);
        return json_is_number(number) && clause->error >= 0 && clause->error < 4096
                   ? 0
                   : error_set(error, "an errno must be a number below 4096");
    }
    if (text && text_equal(text, "SCMP_ACT_NOTIFY"))
        return error_set(error, "SCMP_ACT_NOTIFY cannot be enforced, as there is no listener");
    return error_set(error, "unknown action \"%s\"; the nearest is %s", suggestion.typed,
                     suggestion.nearest);
}

static int parse_condition(const json_t *object, struct argument_test *condition,
                           struct error *error)
{
    const json_t *index = json_object_get(object, "index");
    int comparison =
        key_choose(comparisons, json_string_value(json_object_get(object, "op")), error);
    if (comparison < 0)
        return error_wrap(error, "op");
    if (!json_is_integer(index) || json_integer_value(index) < 0 ||
        json_integer_value(index) >= SYSCALL_ARGS)
        return error_set(error, "index must be from 0 to %d", SYSCALL_ARGS - 1);
    *condition = (struct argument_test){(int)json_integer_value(index), comparison,
                                        json_integer_value(json_object_get(object, "value")),
                                        json_integer_value(json_object_get(object, "valueTwo"))};
    return 0;
}

static size_t count_among(const json_t *names, const char *words)
{
    size_t index, count = 0;
    const json_t *name;
    json_array_foreach(names, index, name)
        count += json_is_string(name) && text_has_word(words, json_string_value(name));
    return count;
}

static bool kernel_is_at_least(const json_t *version)
{
    struct utsname host;
    return uname(&host) == 0 && strverscmp(host.release, json_string_value(version)) >= 0;
}

static bool applies_here(const json_t *rule)
{
    const char *capabilities = identity_is_root() ? root_capabilities : "";
    const json_t *includes = json_object_get(rule, "includes"),
                 *excludes = json_object_get(rule, "excludes");
    const json_t *arches = json_object_get(includes, "arches"),
                 *needed = json_object_get(includes, "caps");
    const json_t *from = json_object_get(includes, "minKernel"),
                 *until = json_object_get(excludes, "minKernel");
    return (!json_array_size(arches) || count_among(arches, "amd64")) &&
           count_among(needed, capabilities) == json_array_size(needed) &&
           (!json_is_string(from) || kernel_is_at_least(from)) &&
           !count_among(json_object_get(excludes, "arches"), "amd64") &&
           !count_among(json_object_get(excludes, "caps"), capabilities) &&
           !(json_is_string(until) && kernel_is_at_least(until));
}

/* As in runc, conditions that name one argument twice are alternatives. A name that this
 * architecture does not have is no error. */
static void add_clause(struct profile *profile, const json_t *name, const struct clause *clause)
{
    int number = json_is_string(name) ? syscall_find(json_string_value(name)) : -1;
    unsigned seen = 0, repeated = 0;
    for (size_t i = 0; i < clause->count; i++) {
        repeated |= seen & 1U << clause->conditions[i].index;
        seen |= 1U << clause->conditions[i].index;
    }
    for (size_t i = 0; number >= 0 && i < (repeated ? clause->count : 1); i++)
        *array_push(&profile->by_number[number]) =
            repeated ? (struct clause){clause->outcome, clause->error, 1, {clause->conditions[i]}}
                     : *clause;
}

static int parse_rule(struct profile *profile, const json_t *rule, struct error *error)
{
    const json_t *args = json_object_get(rule, "args"), *names = json_object_get(rule, "names"),
                 *item;
    struct clause clause = {.count = json_array_size(args)};
    size_t index;
    if (!json_is_array(names) && !json_is_string(json_object_get(rule, "name")))
        return error_set(error, "needs a list of names");
    if (clause.count > SYSCALL_ARGS)
        return error_set(error, "has more than %d conditions", SYSCALL_ARGS);
    if (parse_action(json_object_get(rule, "action"), json_object_get(rule, "errnoRet"), &clause,
                     error) < 0)
        return -1;
    json_array_foreach(args, index, item)
        if (parse_condition(item, &clause.conditions[index], error) < 0)
            return -1;
    if (!applies_here(rule))
        return 0;
    add_clause(profile, json_object_get(rule, "name"), &clause);
    json_array_foreach(names, index, item)
        add_clause(profile, item, &clause);
    return 0;
}

int profile_load(struct policy *policy, const char *path, const char *text, struct error *error)
{
    auto_json json_t *document = NULL;
    if (json_parse(path, text, &document, error) < 0)
        return -1;
    profile_free(policy->profile);
    struct profile *profile = policy->profile = allocate(sizeof *profile);
    const json_t *rules = json_object_get(document, "syscalls"), *rule;
    size_t index;
    profile->text = text_copy(text);
    if (parse_action(json_object_get(document, "defaultAction"),
                     json_object_get(document, "defaultErrnoRet"), &profile->fallback, error) < 0)
        return error_wrap(error, "%s: defaultAction", path);
    if (rules && !json_is_array(rules) && !json_is_null(rules))
        return error_set(error, "%s: syscalls must be a list", path);
    json_array_foreach(rules, index, rule)
        if (parse_rule(profile, rule, error) < 0)
            return error_wrap(error, "%s: syscalls[%zu]", path, index);
    return 0;
}

bool profile_equal(const struct profile *a, const struct profile *b)
{
    return a && b ? text_equal(a->text, b->text) : a == b;
}

void profile_free(struct profile *profile)
{
    if (!profile)
        return;
    for (int number = 0; number < SYSCALL_LIMIT; number++)
        free(profile->by_number[number].items);
    free(profile->text);
    free(profile);
}
