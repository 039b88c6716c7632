#include "policy/load_json.h"

#include "base/json.h"
#include "base/memory.h"
#include "policy/keys.h"
#include "policy/rules.h"

struct source {
    const char *path;
    const char *text;
};

/* jansson keeps no positions, so a key is found again in the text, after the key of its section. */
static const char *find_key(const char *from, const char *name)
{
    auto_free char *quoted = text_format("\"%s\"", name);
    for (const char *at = from; (at = strstr(at, quoted)); at++) {
        const char *after = at + strlen(quoted);
        if (after[strspn(after, " \t\r\n")] == ':')
            return at;
    }
    return from;
}

static int fail_at(const struct source *source, const char *at, struct error *error)
{
    int line = 1;
    for (const char *before = source->text; before < at; before++)
        line += *before == '\n';
    return error_wrap(error, "%s:%d", source->path, line);
}

static int load_section(struct policy *policy, const struct source *source, const char *prefix,
                        const char *from, json_t *section, struct error *error)
{
    const char *short_name;
    json_t *value;
    json_object_foreach(section, short_name, value) {
        auto_free char *name = text_format("%s%s%s", prefix, *prefix ? "." : "", short_name);
        const char *at = find_key(from, short_name);
        const struct key *key = key_find(name);
        if (key) {
            if (key_set(key, policy, value, error) >= 0)
                continue;
            error_prefix(error, "%s", name);
            at = text_equal(name, "security.rules") ? rules_locate_fault(at) : at;
        } else if (!key_is_section(name)) {
            auto_free char *nearest = key_suggest(name);
            error_describe(error, 0, "unknown key \"%s\"; the nearest is \"%s\"", name, nearest);
        } else if (!json_is_object(value)) {
            error_describe(error, 0, "%s: must be an object, in braces", name);
        } else {
            if (load_section(policy, source, name, at, value, error) < 0)
                return -1;
            continue;
        }
        return fail_at(source, at, error);
    }
    return 0;
}

int load_json(struct policy *policy, const char *path, const char *text, struct error *error)
{
    auto_json json_t *document = NULL;
    if (json_parse(path, text, &document, error) < 0)
        return -1;
    if (!json_is_object(document))
        return error_set(error, "%s:1: a policy must be an object, in braces", path);
    return load_section(policy, &(struct source){path, text}, "", text, document, error);
}
