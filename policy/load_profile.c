#include "policy/load_profile.h"

#include <ctype.h>
#include <inttypes.h>
#include <sys/utsname.h>

#include "base/capabilities.h"
#include "base/json.h"
#include "base/memory.h"
#include "policy/clause.h"
#include "policy/keys.h"
#include "policy/profile.h"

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

enum form {
    UNREAD,
    TEXT,
    NUMBER,
    OBJECT,
    LIST,
    NAMES,
};

/* What each kind of object may hold. */
struct member {
    const char *name;
    enum form form;
};

static const struct member of_profile[] = {{"defaultAction", TEXT},
                                           {"defaultErrnoRet", NUMBER},
                                           {"defaultErrno", UNREAD},
                                           {"syscalls", LIST},
                                           {NULL}};
static const struct member of_rule[] = {{"names", NAMES},     {"name", TEXT}, {"action", TEXT},
                                        {"errnoRet", NUMBER}, {"args", LIST}, {"includes", OBJECT},
                                        {"excludes", OBJECT}, {NULL}};
static const struct member of_condition[] = {
    {"index", NUMBER}, {"value", NUMBER}, {"valueTwo", NUMBER}, {"op", TEXT}, {NULL}};
static const struct member of_filter[] = {
    {"arches", NAMES}, {"caps", NAMES}, {"minKernel", TEXT}, {NULL}};

static bool is_name(const json_t *value)
{
    const char *text = json_string_value(value);
    while (text && (isalnum((unsigned char)*text) || *text == '_'))
        text++;
    return text && !*text;
}

/* What the value should have been, or NULL if it is that. */
static const char *find_misfit(const json_t *value, enum form form)
{
    switch (form) {
    case UNREAD:
        return NULL;
    case TEXT:
        return json_is_string(value) ? NULL : "text, in quotes";
    case NUMBER:
        return json_is_integer(value) ? NULL : "a whole number, without quotes";
    case OBJECT:
        return json_is_object(value) ? NULL : "an object, in braces";
    case LIST:
    case NAMES:
        break;
    }
    for (size_t i = 0; form == NAMES && i < json_array_size(value); i++)
        if (!is_name(json_array_get(value, i)))
            return "a list of words in quotes, each of only letters, digits and _";
    return json_is_array(value) ? NULL : "a list, in square brackets";
}

/* The specification has unknown members ignored. But a misspelt "args" would widen its rule, so one
 * that is nearly a known one is an error. */
static int check_member(const char *name, const json_t *value, const struct member *members,
                        struct error *error)
{
    enum {
        SLIP = 2
    };
    struct suggestion suggestion = {.typed = name};
    for (const struct member *member = members; member->name; member++) {
        suggestion_offer(&suggestion, member->name);
        if (!text_equal(member->name, name))
            continue;
        const char *wanted = json_is_null(value) ? NULL : find_misfit(value, member->form);
        return wanted ? error_set(error, "%s must be %s", name, wanted) : 0;
    }
    if (suggestion.distance <= SLIP)
        return error_set(error, "unknown key \"%s\"; the nearest is \"%s\"", name,
                         suggestion.nearest);
    if (key_is_section(name) || key_find(name))
        return error_set(
            error, "\"%s\" is no part of a seccomp profile; give it in a second --config file",
            name);
    return 0;
}

static int check_members(const json_t *object, const struct member *members, struct error *error)
{
    const char *name;
    const json_t *value;
    json_object_foreach((json_t *)object, name, value)
        if (check_member(name, value, members, error) < 0)
            return -1;
    return 0;
}

static int parse_action(const json_t *name, const json_t *number, struct clause *clause,
                        struct error *error)
{
    const char *text = json_string_value(name);
    if (!text)
        return error_set(error, "has no action");
    struct suggestion suggestion = {.typed = text};
    for (size_t i = 0; i < COUNT_OF(actions); i++) {
        suggestion_offer(&suggestion, actions[i].name);
        if (strcasecmp(text, actions[i].name) != 0)
            continue;
        clause->outcome = actions[i].outcome;
        clause->error = actions[i].error;
        if (!json_is_integer(number) || actions[i].error != EPERM)
            return 0;
        if (json_integer_value(number) < 0 || json_integer_value(number) >= ERRNO_LIMIT)
            return error_set(error, "an errno must be a number below %d", ERRNO_LIMIT);
        clause->error = (int)json_integer_value(number);
        return 0;
    }
    if (text_equal(text, "SCMP_ACT_NOTIFY"))
        return error_set(error, "SCMP_ACT_NOTIFY cannot be enforced, as there is no listener");
    return error_set(error, "unknown action \"%s\"; the nearest is %s", suggestion.typed,
                     suggestion.nearest);
}

static int parse_condition(const json_t *object, struct argument_test *condition,
                           struct error *error)
{
    if (check_members(object, of_condition, error) < 0)
        return -1;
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

static size_t count_matching(const json_t *names, bool (*matches)(const char *name))
{
    size_t count = 0;
    for (size_t i = 0; i < json_array_size(names); i++)
        count += matches(json_string_value(json_array_get(names, i)));
    return count;
}

static bool is_our_architecture(const char *name)
{
    return text_has_word("amd64 x86_64 SCMP_ARCH_X86_64", name);
}

static bool kernel_is_at_least(const json_t *version)
{
    struct utsname host;
    return uname(&host) == 0 && strverscmp(host.release, json_string_value(version)) >= 0;
}

static bool applies_here(const json_t *rule)
{
    const json_t *includes = json_object_get(rule, "includes"),
                 *excludes = json_object_get(rule, "excludes");
    const json_t *arches = json_object_get(includes, "arches"),
                 *needed = json_object_get(includes, "caps");
    const json_t *from = json_object_get(includes, "minKernel"),
                 *until = json_object_get(excludes, "minKernel");
    return (!json_array_size(arches) || count_matching(arches, is_our_architecture)) &&
           count_matching(needed, capabilities_sandbox_has) == json_array_size(needed) &&
           (!json_is_string(from) || kernel_is_at_least(from)) &&
           !count_matching(json_object_get(excludes, "arches"), is_our_architecture) &&
           !count_matching(json_object_get(excludes, "caps"), capabilities_sandbox_has) &&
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
    if (check_members(rule, of_rule, error) < 0 ||
        check_members(json_object_get(rule, "includes"), of_filter, error) < 0 ||
        check_members(json_object_get(rule, "excludes"), of_filter, error) < 0)
        return -1;
    if (!json_is_array(names) && !json_is_string(json_object_get(rule, "name")))
        return error_set(error, "needs a list of names");
    if (clause.count > SYSCALL_ARGS)
        return error_set(error, "has more than %d conditions", SYSCALL_ARGS);
    if (parse_action(json_object_get(rule, "action"), json_object_get(rule, "errnoRet"), &clause,
                     error) < 0)
        return -1;
    json_array_foreach(args, index, item)
        if (parse_condition(item, &clause.conditions[index], error) < 0)
            return error_wrap(error, "args[%zu]", index);
    if (!applies_here(rule))
        return 0;
    add_clause(profile, json_object_get(rule, "name"), &clause);
    json_array_foreach(names, index, item)
        add_clause(profile, item, &clause);
    return 0;
}

/* An argument's value goes up to 2^64 and jansson's integers to 2^63, so a larger one is written as
 * the negative number that has the same bits. */
static void fold_large_numbers(const char *text, struct buffer *folded)
{
    while (*text) {
        char *end;
        size_t plain = strcspn(text, "0123456789");
        buffer_add(folded, (struct bytes){text, plain});
        text += plain;
        errno = 0;
        int64_t number = (int64_t)strtoull(text, &end, 10);
        auto_free char *negative = number < 0 && !errno ? text_format("%" PRId64, number) : NULL;
        buffer_add(folded, negative ? bytes_of(negative) : (struct bytes){text, end - text});
        text = end;
    }
}

int load_profile(struct policy *policy, const char *path, const char *text, struct error *error)
{
    auto_json json_t *document = NULL;
    auto_buffer struct buffer folded = {0};
    fold_large_numbers(text, &folded);
    if (json_parse(path, folded.data, &document, error) < 0)
        return -1;
    if (!json_object_get(document, "defaultAction"))
        return error_set(error,
                         "%s: defaultAction must be at the top; of a container's config.json, give "
                         "only linux.seccomp",
                         path);
    if (check_members(document, of_profile, error) < 0)
        return error_wrap(error, "%s", path);
    profile_free(policy->profile);
    struct profile *profile = policy->profile = allocate(sizeof *profile);
    const json_t *rules = json_object_get(document, "syscalls"), *rule;
    size_t index;
    profile->text = text_copy(text);
    if (parse_action(json_object_get(document, "defaultAction"),
                     json_object_get(document, "defaultErrnoRet"), &profile->fallback, error) < 0)
        return error_wrap(error, "%s: defaultAction", path);
    json_array_foreach(rules, index, rule)
        if (parse_rule(profile, rule, error) < 0)
            return error_wrap(error, "%s: syscalls[%zu]", path, index);
    return 0;
}
