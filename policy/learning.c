#include "policy/learning.h"

#include <sys/stat.h>

#include "policy/keys.h"

int learning_open(struct learning *learning, const struct options *options, struct error *error)
{
    static const char *const formats[] = {"json", "txt", "oci", NULL};
    const char *path = learning->path = options->output;
    struct stat status;
    if (!path)
        return error_set(error, "learn needs -o FILE");
    bool exists = stat(path, &status) == 0 && S_ISREG(status.st_mode) && status.st_size > 0 &&
                  !text_starts_with(path, "/dev/std");
    if (exists && (policy_read_file(path, &learning->old_text, error) < 0 ||
                   policy_load_one(path, &learning->old, error) < 0))
        return error_wrap(error, "cannot widen the policy");

    enum policy_format found = policy_format_of(path, learning->old_text);
    int asked = options->format ? key_choose(formats, options->format, error) : (int)found;
    if (asked < 0)
        return error_wrap(error, "--format");
    if (found == FORMAT_CFG)
        return error_set(error, "learn writes json, txt or oci, and %s would be read as libconfig",
                         path);
    if (asked != (int)found && (exists || found == FORMAT_TXT))
        return error_set(error, "%s is in the format %s, not %s", path, formats[found],
                         formats[asked]);
    learning->format = asked;
    return 0;
}

void learning_close(struct learning *learning)
{
    policy_free(&learning->old);
    free(learning->old_text);
}
