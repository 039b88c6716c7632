#include "ui/invocation.h"

#include <sys/mman.h>
#include <sys/stat.h>

#include "base/file.h"
#include "base/memory.h"

/* Three processes read each policy file, and a pipe can be read only once. */
static int keep_piped_policy(struct option_use *use, struct error *error)
{
    struct stat status;
    if (stat(use->value, &status) < 0 || !S_ISFIFO(status.st_mode))
        return 0;
    auto_free char *text = NULL;
    if (policy_read_file(use->value, &text, error) < 0)
        return -1;
    int copy = memfd_create("policy", MFD_CLOEXEC);
    if (copy < 0 || file_write_all(copy, text, strlen(text)) < 0)
        return error_errno(error, "cannot keep the policy %s", use->value);
    use->value = text_format("/proc/%d/fd/%d", getpid(), copy);
    return 0;
}

int invocation_load_policy(struct invocation *invocation, struct error *error)
{
    struct options *options = &invocation->options;
    for (size_t i = 0; i < options->count; i++)
        if (option_is_policy_file(&options->items[i]) &&
            keep_piped_policy(&options->items[i], error) < 0)
            return -1;
    return policy_load(options, &invocation->policy, error);
}

int invocation_prepare(struct invocation *invocation, struct error *error)
{
    if (invocation_load_policy(invocation, error) < 0)
        return -1;
    return store_locate(&invocation->store, invocation->policy->state_directory, error);
}
