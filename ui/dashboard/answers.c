#include "ui/dashboard/answers.h"

#include <fcntl.h>

#include "base/file.h"
#include "base/json.h"
#include "base/memory.h"
#include "base/path.h"
#include "shm/control.h"

static char *find_policy_file(const struct options *options)
{
    size_t count = options_count(options, "config");
    auto_free char *directory = count ? NULL : path_xdg("XDG_CONFIG_HOME", ".config");
    if (count)
        return text_copy(options_find(options, "config", count - 1));
    return directory && directory_make(AT_FDCWD, directory, 0700) == 0
               ? path_join(directory, "shadow_policy.json")
               : NULL;
}

/* Fails if the file does not hold the rule in a form that can be eased. */
static bool ease(json_t *document, const struct question *question, const struct strings *earlier)
{
    const char *key = strchrnul(question->rule, '.') + !!strchr(question->rule, '.');
    json_t *section = json_member(document, question->tid ? "security" : "network", json_object);
    json_t *list = json_object_get(section, key), *item;
    size_t index;
    if (text_starts_with(key, "allow_"))
        return json_object_set_new(section, key, json_true()) == 0;
    /* This list replaces an earlier file's, so it has to begin with that. */
    if (!question->tid && !list)
        json_object_set_new(section, key, list = json_from_strings(earlier));
    if (!text_equal(key, "blocked_syscalls"))
        return json_array_append_new(list, json_from_bytes(question->subject)) == 0;
    json_array_foreach(list, index, item)
        if (json_is_string(item) && strcasecmp(json_string_value(item), question->subject) == 0)
            return json_array_remove(list, index) == 0;
    return false;
}

static int save(const struct dashboard *dashboard, const struct question *question,
                const char *path, struct error *error)
{
    auto_free char *text = NULL;
    auto_json json_t *document = NULL;
    if (!path)
        return error_set(error, "there is no place for a policy file");
    if (file_exists(AT_FDCWD, path) && policy_read_file(path, &text, error) < 0)
        return -1;
    if (policy_format_of(path, text) != FORMAT_JSON)
        return error_set(error, "%s is not a JSON policy", path);
    if (json_parse(path, text ? text : "{}", &document, error) < 0)
        return -1;
    /* The hosts that were given as options come last, and are not the files'. */
    struct strings earlier = dashboard->invocation.policy->allow;
    earlier.count -= options_count(&dashboard->invocation.options, "allow-host");
    if (!ease(document, question, &earlier))
        return error_set(error, "%s does not name %s in %s", path, question->subject,
                         question->rule);
    auto_free char *dumped = json_dumps(document, JSON_INDENT(2) | JSON_REAL_PRECISION(9)),
                   *fresh = text_format("%s\n", dumped);
    int result = file_replace(path, fresh);
    return result < 0 ? error_code(error, result, "cannot write %s", path) : 0;
}

static void save_for_good(struct dashboard *dashboard, const struct question *question)
{
    struct error error;
    auto_free char *path = find_policy_file(&dashboard->invocation.options);
    if (save(dashboard, question, path, &error) < 0)
        dashboard_notify(dashboard, "allowed for now, but not saved: %s", error.message);
    else
        dashboard_notify(dashboard, "allowed %s always, in %s", question->subject, path);
}

void answers_give(struct dashboard *dashboard, int answer)
{
    const struct question *question = dashboard->feed.questions.items;
    if (answer == CONTROL_ALLOW_ALWAYS)
        save_for_good(dashboard, question);
    feed_send(&dashboard->feed, answer, question->tid, question->subject);
    feed_drop_question(&dashboard->feed);
}

void answers_allow_host(struct dashboard *dashboard, const char *entry, int answer)
{
    struct error error;
    CLEANUP(hosts_free) struct hosts trial = {0};
    if (hosts_add(&trial, entry, &error) < 0) {
        dashboard_notify(dashboard, "%s", error.message);
        return;
    }
    strings_add(&dashboard->allowed, entry);
    feed_send(&dashboard->feed, answer, 0, entry);
    dashboard_notify(dashboard, "allowed %s for this session", entry);
    if (answer == CONTROL_ALLOW_ALWAYS)
        save_for_good(dashboard, &(struct question){0, 0, (char *)entry, (char *)"network.allow"});
}
