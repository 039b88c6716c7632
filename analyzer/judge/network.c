#include "analyzer/judge/network.h"

#include <inttypes.h>
#include <sys/param.h>
#include <sys/syscall.h>
#include <sys/un.h>

#include "analyzer/judge/facts.h"
#include "base/memory.h"
#include "wire/dns.h"
#include "wire/virtual.h"

enum {
    SAMPLE_LIMIT = 4096,
    WAITING_LIMIT = 4096, /* for a first write, or for an owner */
};

struct owner {
    int pid;
    struct image *image;
    int64_t since;
};

struct key {
    char text[48];
};

static struct key key_of(char kind, int64_t first, int64_t second)
{
    struct key key;
    snprintf(key.text, sizeof key.text, "%c%" PRId64 " %" PRId64, kind, first, second);
    return key;
}

static void *look_up(const struct map *map, struct key key)
{
    const struct map_entry *entry = map_find(map, key.text);
    return entry ? entry->value : NULL;
}

static void free_connection(struct connection *connection)
{
    free(connection->host);
    free(connection->address);
    free(connection->request);
    free(connection->server_name);
    free(connection->wanted);
    buffer_free(&connection->sample);
    free(connection);
}

static void add_denial(struct model *model, const struct connection *connection)
{
    bool has_gateway = connection->sent >= 0;
    struct record record = {
        .time = connection->time,
        .syscall = {connection->pid,
                    .number = connection->transport == IPPROTO_UDP ? SYS_sendto : SYS_connect}};
    struct attempt *attempt = model_add_denial(model, &record, connection->wanted,
                                               has_gateway ? RULE_HOSTS : RULE_NETWORK_MODE);
    if (attempt) {
        attempt->image = connection->image;
        attempt->refused = !connection->is_logged;
    }
}

static void tell(struct model *model, struct connection *connection)
{
    if (!connection->is_told)
        facts_of_connection(model, connection);
    connection->is_told = true;
}

/* Takes over a connection about which no more will be heard. */
static void settle(struct model *model, struct connection *connection)
{
    struct network *network = &model->network;
    if (!connection)
        return;
    tell(model, connection);
    if (connection->wanted && (connection->action == FLOW_BLOCKED || connection->is_logged))
        add_denial(model, connection);
    auto_free char *key =
        text_format("%d %d %d %d %s %s %s", connection->pid, connection->port, connection->protocol,
                    connection->action, connection->address, connection->host,
                    connection->request ? connection->request : "");
    const struct map_entry *known = map_find(&network->by_key, key);
    if (known) {
        struct connection *alike = known->value;
        alike->count++;
        alike->sent += MAX(connection->sent, 0);
        alike->received += MAX(connection->received, 0);
        buffer_add(&alike->sample,
                   (struct bytes){connection->sample.data,
                                  MIN(connection->sample.size, SAMPLE_LIMIT - alike->sample.size)});
    } else if (network->per_action[connection->action] < MODEL_ATTEMPT_LIMIT) {
        network->per_action[connection->action]++;
        map_add(&network->by_key, key)->value = *array_push(network) = take_pointer(&connection);
    } else {
        model->overflowed = true;
    }
    if (connection)
        free_connection(connection);
}

static void settle_all(struct model *model, struct map *waiting, char kind)
{
    for (struct map_entry *entry = map_first(waiting), *next; entry; entry = next) {
        next = map_next(entry);
        if (!kind || entry->key[0] == kind)
            settle(model, map_remove(waiting, entry->key));
    }
}

static void put(struct model *model, struct map *waiting, struct key key,
                struct connection *connection)
{
    settle(model, map_remove(waiting, key.text));
    if (waiting->count % WAITING_LIMIT == WAITING_LIMIT - 1)
        settle_all(model, waiting, key.text[0]);
    map_add(waiting, key.text)->value = connection;
}

/* A TCP port is used for one connection, so whoever has it next is not mistaken for this owner. */
static void find_owner(struct network *network, struct connection *connection)
{
    struct key key = key_of('p', connection->transport, connection->local_port);
    const struct owner *owner = connection->pid ? NULL : look_up(&network->owners, key);
    if (!owner || owner->since > connection->time)
        return;
    connection->pid = owner->pid;
    connection->image = owner->image;
    network->lately[(uint64_t)connection->id % FLOWS_REMEMBERED] =
        (struct flow_owner){connection->id, owner->pid, owner->image};
    if (connection->transport == IPPROTO_TCP && !connection->is_lookup)
        free(map_remove(&network->owners, key.text));
}

void network_find_owner(const struct network *network, int64_t flow, int *pid,
                        const struct image **image)
{
    const struct connection *open = look_up(&network->open, key_of('f', flow, 0));
    const struct flow_owner *owner = &network->lately[(uint64_t)flow % FLOWS_REMEMBERED];
    if (open || owner->flow == flow) {
        *pid = open ? open->pid : owner->pid;
        *image = open ? open->image : owner->image;
    }
}

static void note_owner(struct model *model, const struct record *record)
{
    const struct record_syscall *call = &record->syscall;
    struct network *network = &model->network;
    struct key key = key_of('p', call->transport, call->local_port);
    struct map_entry *entry = map_add(&network->owners, key.text);
    struct owner *owner = entry->value = entry->value ? entry->value : allocate(sizeof *owner);
    if (owner->pid != call->pid)
        *owner = (struct owner){(int)call->pid, processes_get(&model->processes, call->pid)->image,
                                record->time};

    for (struct map_entry *orphan; (orphan = map_find_descendant(&network->orphans, key.text));) {
        struct connection *connection = map_remove(&network->orphans, orphan->key);
        find_owner(network, connection);
        settle(model, connection);
    }
}

static void replace(char **text, char *fresh)
{
    free(*text);
    *text = fresh;
}

void network_apply_flow(struct model *model, const struct record_flow *flow)
{
    struct network *network = &model->network;
    struct key key = key_of('f', flow->id, 0);
    struct map_entry *entry = map_add(&network->open, key.text);
    struct connection *connection = entry->value =
        entry->value ? entry->value : allocate(sizeof *connection);
    connection->id = flow->id;
    connection->count = 1;
    connection->time = flow->began;
    connection->transport = (int)flow->transport;
    connection->local_port = (int)flow->local_port;
    connection->port = (int)flow->port;
    connection->protocol =
        (uint64_t)flow->protocol < PROTOCOL_LIMIT ? flow->protocol : PROTOCOL_TCP;
    connection->action = (uint64_t)flow->action < FLOW_ACTION_LIMIT ? flow->action : FLOW_ALLOWED;
    connection->is_lookup = flow->flags & FLOW_LOOKUP;
    connection->is_logged = flow->flags & FLOW_LOGGED;
    connection->sent = flow->sent & INT64_MAX >> 16;
    connection->received = flow->received & INT64_MAX >> 16;
    replace(&connection->address, bytes_copy(flow->address));
    replace(&connection->host, bytes_copy(flow->host.size ? flow->host : flow->address));
    replace(&connection->request, connection->is_lookup ? NULL : bytes_copy_or_null(flow->request));
    replace(&connection->server_name, bytes_copy_or_null(flow->server_name));
    replace(&connection->wanted, bytes_copy_or_null(flow->wanted));
    find_owner(network, connection);
    if (connection->pid &&
        (connection->request || (connection->sent && connection->protocol != PROTOCOL_TLS)))
        tell(model, connection);
    if (!(flow->flags & FLOW_ENDED))
        return;
    map_remove(&network->open, key.text);
    if (connection->pid) {
        settle(model, connection);
        return;
    }
    snprintf(key.text, sizeof key.text, "%.20s/%" PRId64,
             key_of('p', connection->transport, connection->local_port).text, flow->id);
    put(model, &network->orphans, key, connection);
}

static void classify(struct connection *connection, struct bytes sample)
{
    struct dns_query query;
    struct stream stream = {0};
    if (connection->port == PORT_DNS && connection->transport == IPPROTO_TCP)
        bytes_take(&sample, NS_INT16SZ);
    if (connection->port == PORT_DNS && dns_read_query(sample, &query)) {
        connection->is_lookup = true;
        replace(&connection->host, text_copy(query.name));
        if (connection->wanted)
            replace(&connection->wanted, text_copy(query.name));
    }
    if (connection->protocol != PROTOCOL_TCP)
        return;
    while (sample.size)
        stream_read(&stream, &sample);
    connection->protocol = stream.protocol;
    connection->request = take_pointer(&stream.request);
    connection->server_name = take_pointer(&stream.server_name);
    if (stream.site && host_is_valid_name(stream.site))
        replace(&connection->host, take_pointer(&stream.site));
    stream_free(&stream);
}

void network_apply_payload(struct model *model, const struct record_payload *payload)
{
    struct network *network = &model->network;
    struct bytes data = payload->data;
    struct connection *connection =
        payload->flow ? look_up(&network->open, key_of('f', payload->flow, 0))
                      : map_remove(&network->open, key_of('d', payload->pid, payload->fd).text);
    if (connection && !payload->flow) {
        classify(connection, data);
        if (connection->image && connection->request &&
            text_starts_with(connection->request, "GET "))
            taint_follow_request(model, connection->image);
        settle(model, connection);
    } else if (connection && connection->action == FLOW_SINKHOLED) {
        buffer_add(&connection->sample, bytes_take(&data, SAMPLE_LIMIT - connection->sample.size));
    }
}

/* One that did not go to the gateway: it stayed on the loopback, or had nowhere to go. */
static void add_unrouted(struct model *model, const struct record *record,
                         const struct endpoint *to)
{
    const struct record_syscall *call = &record->syscall;
    bool is_datagram =
        call->transport ? call->transport == IPPROTO_UDP : call->number != SYS_connect;
    bool is_local = virtual_is_local(&to->address);
    /* A resolver on the host's loopback is as far away as any other. */
    bool is_lookup = to->port == PORT_DNS,
         is_blocked = (!is_local || is_lookup) && !model->is_unconfined;
    /* To connect a UDP socket sends nothing. libc does it only to learn a route. */
    if (is_datagram && call->number == SYS_connect && !is_lookup && (call->result < 0 || !to->port))
        return;
    struct address_text address = address_text(&to->address);
    struct connection *connection = allocate(sizeof *connection);
    *connection = (struct connection){
        .image = processes_get(&model->processes, call->pid)->image,
        .pid = (int)call->pid,
        .count = 1,
        .time = record->time,
        .transport = is_datagram ? IPPROTO_UDP : IPPROTO_TCP,
        .host = text_copy(address.text),
        .address = text_copy(address.text),
        .port = to->port,
        .protocol = is_lookup     ? PROTOCOL_DNS
                    : is_datagram ? PROTOCOL_UDP
                                  : PROTOCOL_TCP,
        .action = is_blocked || (call->flags & SYSCALL_REFUSED) ? FLOW_BLOCKED : FLOW_ALLOWED,
        .is_local = is_local && !is_blocked,
        .sent = -1,
        .received = -1,
        .wanted = is_blocked && !call->rule.size ? host_with_port(address.text, to->port) : NULL,
    };
    put(model, &model->network.open, key_of('d', call->pid, (int)call->args[0]), connection);
}

char *network_describe_address(const struct record_syscall *call)
{
    struct endpoint endpoint;
    struct bytes path = call->data;
    sa_family_t family = AF_UNSPEC;
    if (!(syscall_describe(call->number)->classes & CALL_NETWORK) || path.size < sizeof family)
        return NULL;
    if (endpoint_from_socket(call->data, &endpoint))
        return host_with_port(address_text(&endpoint.address).text, endpoint.port);
    memcpy(&family, bytes_take(&path, sizeof family).data, sizeof family);
    bool is_abstract = !path.size || !path.data[0];
    bytes_take(&path, is_abstract);
    return family == AF_UNIX
               ? text_format("%s%.*s", is_abstract ? "@" : "", (int)path.size, path.data)
               : NULL;
}

void network_apply_call(struct model *model, const struct record *record)
{
    const struct record_syscall *call = &record->syscall;
    struct endpoint endpoint;
    if (call->local_port)
        note_owner(model, record);
    if (call->number != SYS_bind && !(call->flags & (SYSCALL_ROUTED | SYSCALL_UNFINISHED)) &&
        endpoint_from_socket(call->data, &endpoint))
        add_unrouted(model, record, &endpoint);
}

static int compare_times(const void *a, const void *b)
{
    int64_t first = (*(struct connection *const *)a)->time,
            second = (*(struct connection *const *)b)->time;
    return (first > second) - (first < second);
}

void network_finish(struct model *model)
{
    struct network *network = &model->network;
    MAP_FOREACH(entry, &network->open)
        find_owner(network, entry->value);
    settle_all(model, &network->open, 0);
    settle_all(model, &network->orphans, 0);
    if (network->count)
        qsort(network->items, network->count, sizeof(struct connection *), compare_times);
}

void network_free(struct network *network)
{
    for (size_t i = 0; i < network->count; i++)
        free_connection(network->items[i]);
    free(network->items);
    free(network->mode);
    free(network->lack);
    map_free(&network->by_key);
    map_free_with_values(&network->owners);
}
