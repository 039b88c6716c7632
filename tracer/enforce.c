#include "tracer/enforce.h"

#include <fcntl.h>
#include <sys/syscall.h>

#include "base/file.h"
#include "base/memory.h"
#include "base/path.h"
#include "tracer/refusal.h"
#include "tracer/resolve.h"

static struct ruling path_ruling(const struct policy *policy, struct task *task, const char *rule,
                                 const char *path)
{
    struct record_syscall *call = &task->capture.record.syscall;
    call->rule = bytes_of(rule);
    call->flags |= SYSCALL_REFUSED;
    capture_set_real_path(&task->capture, path);
    return (struct ruling){rule, policy->on_violation == ACTION_KILL ? ACTION_KILL : ACTION_DENY,
                           EACCES};
}

static bool find_path(const struct enforcer *enforcer, const struct record_syscall *call, int index,
                      char real[PATH_MAX])
{
    const struct record_path *path = &call->paths[index];
    return (path->given.size || path->base.size) &&
           resolve_path(enforcer->procfs->root, path, !syscall_changes_entry(call->number), real);
}

/* A change to such a link would copy it up, and the copy is no longer known as the denied file. */
static bool is_link_to_denied(const struct enforcer *enforcer, const struct denied *denied,
                              const char *path)
{
    struct stat status;
    return denied->linked.count &&
           fstatat(enforcer->procfs->root, path_relative(path), &status, AT_SYMLINK_NOFOLLOW) ==
               0 &&
           status.st_nlink > 1 && denied_is_linked_to(denied, &status);
}

static struct ruling judge_paths(const struct enforcer *enforcer, const struct policy *policy,
                                 struct task *task)
{
    const struct record_syscall *call = &task->capture.record.syscall;
    char real[PATH_MAX];
    /* A call that only looks is not trapped, and a report has to be the same under either watch. */
    if ((syscall_describe(call->number)->classes & (CALL_QUIET | CALL_WRITES)) == CALL_QUIET)
        return (struct ruling){0};
    for (int i = 0; i < 2 && !denied_is_empty(&policy->denied); i++)
        if (find_path(enforcer, call, i, real) &&
            (denied_matches(&policy->denied, real) ||
             is_link_to_denied(enforcer, &policy->denied, real)))
            return path_ruling(policy, task, "vfs.deny", real);
    /* Landlock does not look at chdir. */
    if (call->number == SYS_chdir && enforcer->grants->limits_reading &&
        find_path(enforcer, call, 0, real) && !grants_allow(enforcer->grants, real, false) &&
        file_exists(enforcer->procfs->root, path_relative(real)))
        return path_ruling(policy, task, "vfs.read", real);
    return (struct ruling){0};
}

struct ruling enforce_at_entry(const struct enforcer *enforcer, const struct policy *policy,
                               struct task *task, const struct syscall_entry *entry)
{
    struct refusal refusal = refusal_check(entry);
    struct ruling ruling = {0};
    task->policy_generation = policy->generation;
    /* A call that seems not to exist breaks no rule: libc has to fall back from clone3 to clone. */
    if (refusal.error != ENOSYS)
        ruling = ruling_for(policy, entry->number, entry->args,
                            (struct caller){task->ids.inner_pid, task->ids.inner_tid});
    bool may_go_ahead = !ruling.rule || ruling.action == ACTION_LOG || ruling.is_askable;
    if (refusal.error && may_go_ahead)
        ruling = (struct ruling){refusal.rule ? refusal.rule : "", ACTION_DENY, refusal.error};
    task->capture.record.syscall.rule = bytes_of(ruling.rule);
    if (refusal.error || !may_go_ahead)
        return ruling;
    struct ruling by_path = judge_paths(enforcer, policy, task);
    return by_path.rule ? by_path : ruling;
}

/* No mask covers a hard link that was made before. The file is open by now, so the run has to end.
 */
static bool has_opened_denied(const struct enforcer *enforcer, const struct policy *policy,
                              const struct task *task)
{
    const struct record_syscall *call = &task->capture.record.syscall;
    struct stat status;
    /* An open that began under the policy before may finish under that one. */
    if (call->result < 0 || !call->opened.size || task->policy_generation != policy->generation ||
        denied_is_empty(&policy->denied) || (record_open_flags(call) & O_PATH))
        return false;
    return denied_matches(&policy->denied, call->opened.data) ||
           (policy->denied.linked.count &&
            procfs_descriptor_status(enforcer->procfs, &task->ids, (int)call->result, &status) &&
            status.st_nlink > 1 && denied_is_linked_to(&policy->denied, &status));
}

static struct ruling explain_failure(const struct enforcer *enforcer, const struct policy *policy,
                                     struct task *task)
{
    const struct record_syscall *call = &task->capture.record.syscall;
    bool writes = record_writes(call), changes_entry = syscall_changes_entry(call->number);
    char real[PATH_MAX];
    for (int i = syscall_links(call->number); i < 2; i++) {
        if (!find_path(enforcer, call, i, real))
            continue;
        bool exists = file_exists(enforcer->procfs->root, path_relative(real));
        bool makes =
            i == 1 || (writes && syscall_opens(call->number)) || syscall_makes_entry(call->number);
        /* A read-only mount objects before it looks whether there is anything to change. */
        if (!exists && !makes)
            return (struct ruling){"", ACTION_DENY,
                                   call->result == -EROFS ? ENOENT : (int)-call->result};
        auto_free char *subject = changes_entry || !exists ? path_parent(real) : text_copy(real);
        if (!grants_allow(enforcer->grants, subject, writes))
            return path_ruling(policy, task, writes ? "vfs.write" : "vfs.read", real);
    }
    return (struct ruling){0};
}

struct ruling enforce_at_exit(const struct enforcer *enforcer, const struct policy *policy,
                              struct task *task)
{
    const struct record_syscall *call = &task->capture.record.syscall;
    const struct grants *grants = enforcer->grants;
    if (has_opened_denied(enforcer, policy, task)) {
        path_ruling(policy, task, "vfs.deny", NULL);
        return (struct ruling){"vfs.deny", ACTION_KILL, EACCES};
    }
    if ((call->result == -EACCES || call->result == -EROFS) &&
        (grants->limits_reading || grants->limits_writing) &&
        !(syscall_describe(call->number)->classes & CALL_QUIET))
        return explain_failure(enforcer, policy, task);
    return (struct ruling){0};
}
