#include "tracer/sockets.h"

#include <sys/syscall.h>

#include "base/clock.h"
#include "policy/current.h"
#include "tracer/crew.h"
#include "tracer/written.h"
#include "wire/virtual.h"

enum {
    CALLS_FOLLOWED = 64,
    SAMPLE_SIZE = 4096
};

static bool find_destination(const struct record_syscall *call, struct endpoint *destination)
{
    return (syscall_describe(call->number)->classes & CALL_NETWORK) && call->number != SYS_bind &&
           endpoint_from_socket(call->data, destination);
}

bool sockets_lead_to_gateway(const struct lane *lane, const struct endpoint *destination,
                             bool is_stream)
{
    bool is_forwarded = hosts_forward(&policy_read_begin()->hosts, destination) && is_stream;
    policy_read_end();
    return !lane->sandbox->blueprint->is_bare &&
           network_has_gateway(lane->sandbox->blueprint->network.mode) &&
           (!virtual_is_local(&destination->address) || is_forwarded);
}

void sockets_describe(struct lane *lane, struct task *task)
{
    struct record_syscall *call = &task->capture.record.syscall;
    struct endpoint destination, own;
    if (!find_destination(call, &destination))
        return;
    struct sockaddr_storage address;
    socklen_t size = sizeof address;
    int type = 0;
    auto_close int copy = procfs_borrow_descriptor(&lane->procfs, &task->ids, (int)call->args[0]);
    getsockopt(copy, SOL_SOCKET, SO_TYPE, &type, &(socklen_t){sizeof type});
    call->transport = type == SOCK_DGRAM ? IPPROTO_UDP : IPPROTO_TCP;
    if (getsockname(copy, (struct sockaddr *)&address, &size) == 0 &&
        endpoint_from_socket((struct bytes){(char *)&address, size}, &own))
        call->local_port = own.port;

    if (sockets_lead_to_gateway(lane, &destination, type == SOCK_STREAM))
        call->flags |= SYSCALL_ROUTED;
}

static void send_sample(struct lane *lane, const struct task *task, int64_t number,
                        const int64_t *args)
{
    char sample[SAMPLE_SIZE];
    size_t size = written_copy(task->ids.tid, number, args, sample, sizeof sample);
    struct record record = {RECORD_PAYLOAD,
                            .payload = {0, task->ids.inner_pid, (int)args[0], {sample, size}}};
    if (size)
        events_send(lane->events, &record, clock_now());
}

void sockets_on_entry(struct lane *lane, struct task *task, const struct syscall_entry *entry)
{
    struct sockets *sockets = &task->sockets;
    int64_t number = entry->foreign ? -1 : entry->number;
    const int64_t *args = entry->args;
    bool is_any_left = false;
    for (int *fd = sockets->awaited; fd < sockets->awaited + SOCKETS_AWAITED; fd++) {
        if (*fd == (int)args[0] + 1 && (syscall_sends(number) || number == SYS_close)) {
            send_sample(lane, task, number, args);
            *fd = 0;
        }
        is_any_left |= *fd;
    }
    sockets->calls_left = is_any_left ? sockets->calls_left - 1 : 0;
    if (!sockets->calls_left)
        *sockets = (struct sockets){0};
}

void sockets_on_result(struct lane *lane, struct task *task)
{
    const struct record_syscall *call = &task->capture.record.syscall;
    struct sockets *sockets = &task->sockets;
    if (!call->transport || (call->flags & SYSCALL_ROUTED))
        return;
    if (call->number != SYS_connect) {
        send_sample(lane, task, call->number, call->args);
    } else if (call->result == 0 || call->result == -EINPROGRESS) {
        sockets->awaited[sockets->next++ % SOCKETS_AWAITED] = (int)call->args[0] + 1;
        sockets->calls_left = CALLS_FOLLOWED;
    }
}
