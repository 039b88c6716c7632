#include "analyzer/judge/network.h"

#include <arpa/inet.h>
#include <sys/param.h>
#include <sys/syscall.h>
#include <sys/un.h>

#include "base/memory.h"

enum {
    DNS_PORT = 53
};

union address {
    sa_family_t family;
    struct sockaddr_in v4;
    struct sockaddr_in6 v6;
    struct sockaddr_un local;
    char terminated[sizeof(struct sockaddr_storage) + 1];
};

struct endpoint {
    char host[INET6_ADDRSTRLEN];
    int port;
    bool is_loopback;
};

static union address address_of(const struct record_syscall *call)
{
    union address address = {.terminated = ""};
    if (call->data.size && (syscall_describe(call->number)->classes & CALL_NETWORK))
        memcpy(&address, call->data.data, MIN(call->data.size, sizeof(struct sockaddr_storage)));
    return address;
}

static bool find_endpoint(const union address *address, struct endpoint *endpoint)
{
    const struct in6_addr *v6 = &address->v6.sin6_addr;
    if (address->family != AF_INET && address->family != AF_INET6)
        return false;
    endpoint->port = ntohs(address->v4.sin_port);
    if (address->family == AF_INET6 && !IN6_IS_ADDR_V4MAPPED(v6)) {
        endpoint->is_loopback = IN6_IS_ADDR_LOOPBACK(v6) || IN6_IS_ADDR_UNSPECIFIED(v6);
        return inet_ntop(AF_INET6, v6, endpoint->host, sizeof endpoint->host);
    }
    uint32_t v4 = address->family == AF_INET ? address->v4.sin_addr.s_addr : v6->s6_addr32[3];
    endpoint->is_loopback = v4 == INADDR_ANY || ntohl(v4) >> IN_CLASSA_NSHIFT == IN_LOOPBACKNET;
    return inet_ntop(AF_INET, &v4, endpoint->host, sizeof endpoint->host);
}

char *network_describe_address(const struct record_syscall *call)
{
    union address address = address_of(call);
    const char *path = address.terminated + offsetof(struct sockaddr_un, sun_path);
    struct endpoint endpoint;
    if (find_endpoint(&address, &endpoint))
        return text_format(strchr(endpoint.host, ':') ? "[%s]:%d" : "%s:%d", endpoint.host,
                           endpoint.port);
    if (address.family == AF_UNIX)
        return text_format("%s%s", path[0] ? "" : "@", path + !path[0]);
    return NULL;
}

static void remember_socket(struct process *process, const struct record_syscall *call)
{
    enum {
        TYPE_MASK = 0xf
    };
    if (call->result < 0 || call->result >= SOCKETS_REMEMBERED)
        return;
    if ((call->args[1] & TYPE_MASK) == SOCK_DGRAM)
        setbit(process->is_datagram, call->result);
    else
        clrbit(process->is_datagram, call->result);
}

static void apply_connection(struct model *model, const struct record *record, const char *target,
                             const struct endpoint *endpoint)
{
    const struct record_syscall *call = &record->syscall;
    const struct process *process = processes_get(&model->processes, call->pid);
    unsigned fd = (unsigned)call->args[0];
    bool is_datagram =
        fd < SOCKETS_REMEMBERED ? isset(process->is_datagram, fd) : call->number != SYS_connect;
    bool is_lookup = endpoint->port == DNS_PORT;
    /* To connect a UDP socket sends nothing. libc does it only to learn a route. */
    if (is_datagram && call->number == SYS_connect && !is_lookup && call->result < 0)
        return;
    /* A resolver on the host's loopback is as far away as any other. */
    bool blocked = !endpoint->is_loopback || is_lookup;
    struct attempt *attempt =
        model_add_attempt(model, &model->connections, record, target, blocked ? RULE_NETWORK : "");
    if (attempt) {
        attempt->address = text_copy(endpoint->host);
        attempt->port = endpoint->port;
        attempt->protocol = is_lookup ? "dns" : is_datagram ? "udp" : "tcp";
        attempt->refused = blocked || (call->flags & SYSCALL_REFUSED);
    }
    if (blocked && !call->rule.size &&
        (attempt = model_add_attempt(model, &model->denials, record, target, RULE_NETWORK))) {
        attempt->port = endpoint->port;
        attempt->refused = true;
    }
}

void network_apply(struct model *model, const struct record *record)
{
    const struct record_syscall *call = &record->syscall;
    if (call->number == SYS_socket)
        remember_socket(processes_get(&model->processes, call->pid), call);
    auto_free char *target = call->number == SYS_bind ? NULL : network_describe_address(call);
    union address address = address_of(call);
    struct endpoint endpoint;
    if (target && find_endpoint(&address, &endpoint))
        apply_connection(model, record, target, &endpoint);
    else if (target && call->result < 0 && !text_ends_with(target, "/nscd/socket"))
        model_add_attempt(model, &model->probes, record, target, "");
}
