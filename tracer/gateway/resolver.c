#include "tracer/gateway/resolver.h"

#include <fcntl.h>
#include <netdb.h>

#include "base/memory.h"

enum {
    PENDING_LIMIT = 512 /* so that they fit in the smallest pipe */
};

struct lookup {
    struct asker asker;
    struct dns_query query;
    struct flow flow;
    struct sockaddr_storage server; /* of no family, for the host's own */
    struct buffer reply;
};

int resolver_open(struct resolver *resolver, struct flows *flows, struct error *error)
{
    resolver->flows = flows;
    if (pipe2(resolver->questions, O_CLOEXEC) < 0 || pipe2(resolver->answers, O_CLOEXEC) < 0 ||
        fcntl(resolver->answers[0], F_SETFL, O_NONBLOCK) < 0)
        return error_errno(error, "cannot make a pipe");
    for (struct worker *worker = resolver->workers; worker < resolver->workers + RESOLVER_WORKERS;
         worker++) {
        worker->resolver = resolver;
        if (res_ninit(&worker->state) < 0)
            return error_errno(error, "cannot read /etc/resolv.conf");
        worker->state.options |= RES_NORELOAD;
    }
    return 0;
}

/* libresolv reports any answer without records as a failure, and keeps its code in the state. */
static void ask_server(struct __res_state *state, struct lookup *lookup)
{
    const struct dns_query *query = &lookup->query;
    uint8_t *reply = (uint8_t *)buffer_reserve(&lookup->reply, NS_MAXMSG);
    bool searches = dns_asks_for_address(query) && !strchr(query->name, '.');
    int size = (searches ? res_nsearch : res_nquery)(state, query->name, ns_c_in, query->type,
                                                     reply, NS_MAXMSG);
    int code = state->res_h_errno == HOST_NOT_FOUND ? ns_r_nxdomain
               : state->res_h_errno == NO_DATA      ? ns_r_noerror
                                                    : ns_r_servfail;
    if (size > 0)
        lookup->reply.size = size;
    else
        dns_write_reply(query, code, &(struct addresses){0}, &lookup->reply);
}

static void ask_chosen_server(struct lookup *lookup)
{
    struct __res_state state = {0};
    res_ninit(&state);
    state.nscount = 1;
    memcpy(state.nsaddr_list, &lookup->server, sizeof *state.nsaddr_list);
    ask_server(&state, lookup);
    res_nclose(&state);
}

static void *worker_main(void *argument)
{
    struct worker *worker = argument;
    for (void *item; read(worker->resolver->questions[0], &item, sizeof item) > 0;) {
        struct lookup *lookup = item;
        if (lookup->server.ss_family == AF_INET)
            ask_chosen_server(lookup);
        else
            ask_server(&worker->state, lookup);
        if (write(worker->resolver->answers[1], &item, sizeof item) < 0)
            break;
    }
    return NULL;
}

static void finish(struct lookup *lookup)
{
    if (lookup->flow.transport == IPPROTO_UDP)
        dns_fit_datagram(&lookup->query, &lookup->reply);
    lookup->flow.received = (int64_t)lookup->reply.size;
    flow_end(&lookup->flow);
    lookup->asker.deliver(&lookup->asker, buffer_bytes(&lookup->reply));
    buffer_free(&lookup->reply);
    free(lookup);
}

static void answer(struct resolver *resolver, struct lookup *lookup, int code,
                   const struct addresses *addresses)
{
    for (size_t i = 0; i < addresses->count; i++)
        gate_note_name(&resolver->flows->gate, &addresses->items[i], lookup->query.name);
    lookup->reply.size = 0;
    dns_write_reply(&lookup->query, code, addresses, &lookup->reply);
    finish(lookup);
}

static bool hand_to_worker(struct resolver *resolver, struct lookup *lookup)
{
    pthread_t thread;
    void *item = lookup;
    if (gate_judge_connection(&resolver->flows->gate, &lookup->flow.destination, IPPROTO_UDP)
            .action == FLOW_ALLOWED)
        endpoint_to_socket(&lookup->flow.destination, &lookup->server);
    if (resolver->started <= resolver->pending && resolver->started < RESOLVER_WORKERS &&
        pthread_create(&thread, NULL, worker_main, &resolver->workers[resolver->started]) == 0)
        resolver->started++;
    if (!resolver->started || resolver->pending == PENDING_LIMIT ||
        write(resolver->questions[1], &item, sizeof item) < 0)
        return false;
    resolver->pending++;
    return true;
}

bool resolver_ask(struct resolver *resolver, const struct asker *asker, struct bytes message)
{
    struct lookup *lookup = allocate(sizeof *lookup);
    const struct frame *frame = &asker->frame;
    if (!dns_read_query(message, &lookup->query)) {
        free(lookup);
        return false;
    }
    lookup->asker = *asker;
    flow_open_lookup(&lookup->flow, resolver->flows,
                     frame->kind == FRAME_TCP ? IPPROTO_TCP : IPPROTO_UDP, frame->from.port,
                     &frame->to, &lookup->query);
    lookup->flow.sent = (int64_t)message.size;

    struct address sinkhole;
    struct addresses addresses = {&sinkhole};
    enum flow_action action = lookup->flow.passage.action;
    if (action == FLOW_SINKHOLED && lookup->query.type == ns_t_a)
        addresses.items[addresses.count++] =
            gate_sinkhole_address(&resolver->flows->gate, lookup->query.name);
    if (action != FLOW_ALLOWED)
        answer(resolver, lookup, action == FLOW_BLOCKED ? ns_r_nxdomain : ns_r_noerror, &addresses);
    else if (!hand_to_worker(resolver, lookup))
        answer(resolver, lookup, ns_r_servfail, &addresses);
    return true;
}

void resolver_serve(struct resolver *resolver)
{
    for (void *item; read(resolver->answers[0], &item, sizeof item) > 0; resolver->pending--) {
        struct lookup *lookup = item;
        struct addresses addresses = {0};
        int code = dns_read_reply(buffer_bytes(&lookup->reply), &addresses);
        if (!dns_asks_for_address(&lookup->query) &&
            dns_adopt_reply(&lookup->query, &lookup->reply))
            finish(lookup);
        else
            answer(resolver, lookup, code, &addresses);
        free(addresses.items);
    }
}
