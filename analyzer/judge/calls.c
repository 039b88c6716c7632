#include "analyzer/judge/calls.h"

#include <fcntl.h>
#include <limits.h>
#include <linux/sched.h>
#include <sys/param.h>
#include <sys/syscall.h>

#include "analyzer/judge/facts.h"
#include "base/memory.h"
#include "base/path.h"

struct path_text {
    char text[2 * PATH_MAX + 2];
};

static char *append(char *end, struct bytes bytes)
{
    return bytes.size ? mempcpy(end, bytes.data, MIN(bytes.size, PATH_MAX)) : end;
}

/* The real path if the call opened one. Otherwise the best that can be told from the text. */
static void resolve(const struct record_syscall *call, int index, struct path_text *path)
{
    const struct record_path *given = &call->paths[index];
    if (index == 0 && call->opened.size) {
        *append(path->text, call->opened) = '\0';
        return;
    }
    char *end = append(path->text, given->base);
    if (given->base.size)
        *end++ = '/';
    *append(end, given->given) = '\0';
    if (path->text[0] == '/')
        path_normalize(path->text);
}

static bool opens_to_read(const struct record_syscall *call)
{
    int64_t flags = syscall_opens(call->number) ? record_open_flags(call) : O_PATH;
    return (flags & O_ACCMODE) != O_WRONLY && !(flags & (O_PATH | O_TRUNC | O_EXCL));
}

static void note_secret(struct model *model, const struct record *record, const char *path,
                        const struct map_entry *secret)
{
    if (!secret || ((const struct place *)secret->value)->kind != PLACE_HIDDEN_SECRET)
        return;
    struct attempt *attempt = model_add_denial(model, record, path, RULE_SECRET);
    if (attempt)
        attempt->secret = secret;
    model_add_path(model, &model->denied, path);
}

static bool is_mount_kind(const struct map_entry *entry, enum place_kind kind)
{
    return entry && ((const struct place *)entry->value)->kind == kind;
}

/* mv copies what it cannot rename, and git what it cannot link. */
static void note_obstacle(struct model *model, const struct record_syscall *call, const char *path)
{
    const struct map_entry *mount = map_find_ancestor(&model->mounts, path);
    bool in_rebuilt = is_mount_kind(mount, PLACE_REBUILT) &&
                      !strchr(path + MIN(strlen(mount->key) + 1, strlen(path)), '/');
    const char *program = image_name(processes_get(&model->processes, call->pid)->image);
    if (is_mount_kind(mount, PLACE_EMPTY))
        model_add_obstacle(model, OBSTACLE_EMPTY_MOUNT, mount->key);
    else if (call->result == -EOVERFLOW)
        model_add_obstacle(model, OBSTACLE_FOREIGN_OWNER, path);
    else if (call->result == -EXDEV && syscall_links(call->number) && !text_equal(program, "git"))
        model_add_obstacle(model, OBSTACLE_CROSS_LINK, path);
    else if (call->result == -EXDEV && syscall_renames(call->number) && !text_equal(program, "mv"))
        model_add_obstacle(model, OBSTACLE_CROSS_DEVICE, path);
    else if (call->result == -EBUSY && in_rebuilt)
        model_add_obstacle(model, OBSTACLE_MOUNT_POINT, path);
    else if (call->result == -EROFS && in_rebuilt)
        model_add_obstacle(model, OBSTACLE_READ_ONLY_FILE, path);
}

/* These are in no workspace, so the calls are all that shows them. */
static void note_shared(struct model *model, const struct record_syscall *call)
{
    for (int i = syscall_links(call->number); i < 2; i++) {
        struct path_text path;
        resolve(call, i, &path);
        if (is_mount_kind(map_find_ancestor(&model->mounts, path.text), PLACE_SHARED))
            model_add_path(model, &model->shared, path.text);
    }
}

static void apply_path_call(struct model *model, const struct record *record, const char *path,
                            const struct map_entry *secret)
{
    const struct record_syscall *call = &record->syscall;
    bool reads = opens_to_read(call),
         is_directory = reads && (record_open_flags(call) & O_DIRECTORY);
    if (call->result >= 0 && reads && !is_directory)
        model_add_path(model, &model->read, path);
    if (call->result >= 0 && model->has_shares && record_writes(call))
        note_shared(model, call);
    if (call->result < 0 || is_directory)
        note_obstacle(model, call, path);
    if (call->result == -EACCES || call->result == -EPERM || call->result == -EROFS)
        model_add_path(model, &model->denied, path);
    if ((call->result == -ENOENT || call->result == -EACCES) &&
        (reads || syscall_renames(call->number) || syscall_links(call->number)))
        note_secret(model, record, path, secret);
}

/* LeakSanitizer stops the world with a tracer of its own, started in just this way. */
static bool is_leak_sanitizer(const struct record_syscall *call)
{
    return call->number == SYS_clone &&
           call->args[0] == (CLONE_VM | CLONE_FS | CLONE_FILES | CLONE_UNTRACED);
}

static void apply_violation(struct model *model, const struct record *record, const char *path)
{
    const struct record_syscall *call = &record->syscall;
    auto_free char *rule = bytes_copy(call->rule);
    auto_free char *address = network_describe_address(call);
    if (is_leak_sanitizer(call)) {
        model_add_obstacle(model, OBSTACLE_LEAK_SANITIZER, "");
        return;
    }
    struct attempt *attempt = model_add_denial(model, record, address ? address : path, rule);
    if (attempt)
        attempt->refused = call->flags & SYSCALL_REFUSED;
}

static void add_needs(struct model *model, const struct record_syscall *call)
{
    struct path_text first, second;
    resolve(call, 0, &first);
    resolve(call, 1, &second);
    auto_free char *address = call->number == SYS_bind ? network_describe_address(call) : NULL;
    auto_free char *socket = address && !strchr(address, ':') && address[0] != '@'
                                 ? path_join(address[0] == '/' ? "/" : model->directory, address)
                                 : NULL;
    needs_add_call(&model->needs, call,
                   (const char *[]){socket ? socket : first.text, second.text});
}

static void follow_failures(struct model *model, const struct record_syscall *call,
                            const char *path, bool is_secret)
{
    struct process *process = processes_get(&model->processes, call->pid);
    /* What the sandbox hid or refused is told apart, with what allows it. */
    auto_free char *address = call->flags & SYSCALL_ROUTED ? NULL : network_describe_address(call);
    if (address ? !text_ends_with(address, ":53") : path[0] && !is_secret)
        failures_follow(&process->failures, process->image, call, address ? address : path);
}

static void judge_call(struct model *model, const struct record *record, const char *const paths[2])
{
    struct image *image = processes_get(&model->processes, record->syscall.pid)->image;
    if (record->syscall.number == SYS_kill && (int)record->syscall.args[1])
        processes_signal(&model->processes, labs((int)record->syscall.args[0]));
    facts_of_call(model, record, paths);
    taint_follow_call(model, record, paths);
    if (image)
        losses_follow_call(&model->losses, image, &record->syscall, paths[0]);
}

void calls_apply(struct model *model, const struct record *record)
{
    const struct record_syscall *call = &record->syscall;
    const struct syscall_info *info =
        syscall_describe(call->flags & SYSCALL_FOREIGN ? -1 : call->number);
    ++*(info->name ? &model->syscall_counts[call->number] : &model->other_syscalls);
    if (model->needs.is_wanted && info->name)
        add_needs(model, call);
    bool is_quiet = (info->classes & CALL_QUIET) && !call->rule.size;
    if (is_quiet && !call->paths[0].given.size)
        return;

    struct path_text path, second;
    resolve(call, 0, &path);
    const struct map_entry *missed_secret =
        call->result < 0 ? model_find_secret(model, path.text) : NULL;
    follow_failures(model, call, path.text, missed_secret);
    /* The quiet calls count for nothing else, so that a verdict is the same under either watch. */
    if (is_quiet)
        return;
    resolve(call, 1, &second);
    if (call->rule.size)
        apply_violation(model, record, path.text);
    if (info->name && !(info->classes & CALL_QUIET))
        judge_call(model, record, (const char *[]){path.text, second.text});
    if (info->classes & CALL_NETWORK)
        network_apply_call(model, record);
    else if (path.text[0] == '/' && !(call->flags & SYSCALL_UNFINISHED))
        apply_path_call(model, record, path.text, missed_secret);
}
