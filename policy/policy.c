#include "policy/policy.h"

#include <fcntl.h>

#include "base/file.h"
#include "base/memory.h"
#include "base/path.h"
#include "policy/keys.h"
#include "policy/load_json.h"

enum {
    FILE_LIMIT_MB = 8
};

const char *const verdict_names[] = {"clean", "notable", "suspicious", "dangerous", NULL};

static const struct policy defaults = {
    .ring_size_mb = 8,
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
    *text = take_pointer(&contents);
    return 0;
}

static int load_file(struct policy *policy, const char *path, struct error *error)
{
    static const char byte_order_mark[] = "\xef\xbb\xbf";
    auto_free char *text = NULL;
    if (policy_read_file(path, &text, error) < 0)
        return -1;
    size_t skipped = text_starts_with(text, byte_order_mark) ? strlen(byte_order_mark) : 0;
    return load_json(policy, path, text + skipped, error);
}

/* The working directory is never searched: the project under test could ship a policy. */
static int load_files(struct policy *policy, const struct options *options, struct error *error)
{
    bool named = false;
    for (size_t i = 0; i < options->count; i++) {
        if (!option_is_policy_file(&options->items[i]))
            continue;
        named = true;
        if (load_file(policy, options->items[i].value, error) < 0)
            return -1;
    }
    auto_free char *directory = named ? NULL : path_xdg("XDG_CONFIG_HOME", ".config");
    auto_free char *path = directory ? path_join(directory, "shadow_policy.json") : NULL;
    if (!path || !file_exists(AT_FDCWD, path))
        return 0;
    return load_file(policy, path, error);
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

int policy_load(const struct options *options, struct policy **policy, struct error *error)
{
    auto_policy struct policy *fresh = allocate(sizeof *fresh);
    *fresh = defaults;
    if (load_files(fresh, options, error) < 0 || load_options(fresh, options, error) < 0 ||
        check_thresholds(fresh, error) < 0)
        return -1;
    *policy = take_pointer(&fresh);
    return 0;
}

void policy_free(struct policy **policy)
{
    if (*policy)
        keys_free_values(*policy);
    free(take_pointer(policy));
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
