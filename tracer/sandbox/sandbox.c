#include "tracer/sandbox/sandbox.h"

#include <bsd/stdlib.h>
#include <bsd/string.h>
#include <stdatomic.h>
#include <sys/pidfd.h>
#include <sys/wait.h>

#include "base/file.h"
#include "base/identity.h"
#include "base/memory.h"
#include "base/path.h"
#include "tracer/messages.h"
#include "tracer/sandbox/filter.h"
#include "tracer/sandbox/namespaces.h"

static void close_channels(int (*channels)[CHANNEL_COUNT])
{
    for (int i = 0; i < CHANNEL_COUNT; i++)
        close_fd(&(*channels)[i]);
}

static int start_init(struct sandbox *sandbox, struct error *error)
{
    CLEANUP(close_channels) int inner_ends[CHANNEL_COUNT] = {-1, -1, -1, -1};
    for (int i = 0; i < CHANNEL_COUNT; i++) {
        int ends[2];
        if (channel_open(ends) < 0)
            return error_errno(error, "cannot make a socket");
        sandbox->channels[i] = ends[0];
        inner_ends[i] = ends[1];
    }

    identity_is_root(); /* decided now: in there we have no id until it is mapped */
    sandbox->init = namespaces_fork(error);
    if (sandbox->init == 0) {
        close_channels(&sandbox->channels);
        init_main(sandbox->blueprint, inner_ends);
    }
    if (sandbox->init < 0)
        return -1;
    sandbox->init_handle = pidfd_open(sandbox->init, 0);
    if (sandbox->init_handle < 0)
        return error_errno(error, "cannot hold on to the sandbox's init");
    int result = identity_map_child(sandbox->init);
    if (result < 0)
        return namespaces_fail(-result, error);
    result = channel_send(sandbox->channels[CHANNEL_CONTROL], MESSAGE_GO, 0, -1);
    return result < 0 ? error_code(error, result, "cannot reach the sandbox's init") : 0;
}

/* Returns 0 or an exit status. */
static int await_ready(struct sandbox *sandbox, int channel, pid_t *sender, struct error *error)
{
    struct blueprint *blueprint = sandbox->blueprint;
    for (struct message message; channel_receive(channel, &message) == 0;) {
        if (message.type == MESSAGE_READY) {
            *sender = message.sender;
            return 0;
        }
        if (message.type == MESSAGE_FAILED) {
            *error = message.text;
            return message.value;
        }
        if (message.type == MESSAGE_EMPTIED)
            blueprint->layout.items[message.value]->kind = NODE_EMPTY;
        if (message.type == MESSAGE_REOPENED)
            descriptors_adopt(&blueprint->descriptors, message.value, message.fd);
        if (message.type == MESSAGE_TERMINAL)
            blueprint->terminal.master = message.fd;
    }
    error_describe(error, 0, "the sandbox was killed before the program began");
    return STATUS_FAILED;
}

int sandbox_create(struct sandbox *sandbox, struct blueprint *blueprint,
                   const struct policy *policy, struct error *error)
{
    *sandbox = (struct sandbox){blueprint, -1, -1, -1, {-1, -1, -1, -1}, -1};
    arc4random_buf(&sandbox->parking_mark, sizeof sandbox->parking_mark);
    /* The filter is compiled while init is busy with the mounts. */
    if (start_init(sandbox, error) < 0 ||
        (sandbox->filter = filter_compile(policy, blueprint, sandbox->parking_mark,
                                          &sandbox->trapped, error)) < 0)
        return STATUS_FAILED;
    int status = await_ready(sandbox, sandbox->channels[CHANNEL_CONTROL], &sandbox->init, error);
    if (status == 0)
        status = await_ready(sandbox, sandbox->channels[CHANNEL_PROGRAM], &sandbox->first, error);
    if (status == 0 && policy->denied.existing.count &&
        sandbox_apply_masks(sandbox, &policy->denied, error) < 0)
        return STATUS_FAILED;
    return status;
}

int sandbox_release(struct sandbox *sandbox, struct error *error)
{
    int result = channel_send(sandbox->channels[CHANNEL_PROGRAM], MESSAGE_GO, 0, sandbox->filter);
    return result < 0 ? error_code(error, result, "cannot start the program") : 0;
}

int sandbox_explain_failure(struct sandbox *sandbox, struct error *error)
{
    return await_ready(sandbox, sandbox->channels[CHANNEL_PROGRAM], &sandbox->first, error);
}

int sandbox_apply_masks(struct sandbox *sandbox, const struct denied *denied, struct error *remark)
{
    const struct blueprint *blueprint = sandbox->blueprint;
    auto_strings struct strings paths = {0};
    for (size_t i = 0; i < denied->existing.count; i++) {
        strings_add(&paths, denied->existing.items[i]);
        if (!blueprint->layout.root[1])
            mount_table_aliases(&blueprint->mounts, denied->existing.items[i], &paths);
    }
    int channel = sandbox->channels[CHANNEL_POLICY], result;
    struct message answer;
    if ((result = channel_send_list(channel, MESSAGE_MASK, 0, &paths)) < 0 ||
        (result = channel_receive(channel, &answer)) < 0)
        return error_code(remark, result, "cannot mask the denied paths");
    *remark = answer.text;
    return answer.type == MESSAGE_READY ? 0 : -1;
}

int sandbox_rebuild_directory(struct sandbox *sandbox, int parent, const char *name)
{
    int channel = sandbox->channels[CHANNEL_LANE];
    struct message message = {MESSAGE_REBUILD};
    strlcpy(message.text.message, name, sizeof message.text.message);
    if (channel_send_message(channel, &message, parent) < 0 ||
        channel_receive(channel, &message) < 0)
        return -EPIPE;
    return message.value;
}

bool sandbox_end(struct sandbox *sandbox, enum end_reason reason)
{
    bool is_first = atomic_compare_exchange_strong(&sandbox->end_reason,
                                                   &(enum end_reason){END_EXITED}, reason);
    sandbox->is_ended = true;
    pidfd_send_signal(sandbox->init_handle, SIGKILL, NULL, 0);
    return is_first;
}

void sandbox_on_reaped(struct sandbox *sandbox, int status)
{
    sandbox->init = -1;
    if (WIFSIGNALED(status) && !sandbox->is_ended)
        sandbox->fatal_signal = WTERMSIG(status);
}

void sandbox_demolish(struct sandbox *sandbox)
{
    if (sandbox->init > 0)
        kill(sandbox->init, SIGKILL);
    /* init does not finish dying while a tracee is unreaped. */
    while (sandbox->init > 0) {
        pid_t reaped = TEMP_FAILURE_RETRY(waitpid(-1, NULL, __WALL));
        if (reaped < 0 || reaped == sandbox->init)
            sandbox->init = -1;
    }
}

void sandbox_destroy(struct sandbox *sandbox)
{
    sandbox_demolish(sandbox);
    close_channels(&sandbox->channels);
    close_fd(&sandbox->filter);
    close_fd(&sandbox->init_handle);
}
