/* `show-config` and `validate-config`. */
#include "base/escape.h"
#include "base/json.h"
#include "policy/keys.h"
#include "policy/profile.h"
#include "ui/cli/command.h"
#include "ui/cli/helper.h"

int command_show_config(struct invocation *invocation)
{
    struct policy *policy = invocation->policy;
    struct syscall_set *allowed = &policy->allowed_syscalls;
    if (policy->profile) {
        for (int number = 0; number < SYSCALL_LIMIT; number++)
            allowed->has[number] = (allowed->has[number] || !allowed->is_given) &&
                                   profile_can_allow(policy->profile, number);
        allowed->is_given = true;
        say("allowed_syscalls lists what the seccomp profile can allow; its conditions and actions "
            "apply too");
    }
    auto_json json_t *document = keys_to_json(policy);
    json_print(stdout, document);
    return 0;
}

int command_validate_config(struct invocation *invocation)
{
    struct error error;
    const char *path = invocation->operands.items[0];
    auto_policy struct policy *policy = NULL;
    if (policy_load_one(path, &policy, &error) < 0 ||
        policy_check_enforceable(policy, &error) < 0) {
        say("%s", error.message);
        return 1;
    }
    if (helper_check_signatures(policy) != 0)
        return 1;
    print_line(stdout, "%s is valid", path);
    return 0;
}
