#include "tracer/gateway/router.h"

#include <netinet/tcp.h>
#include <sys/param.h>

#include "base/clock.h"
#include "wire/virtual.h"

#define SWEEP_INTERVAL (250 * MILLISECOND)
#define LINGER (1 * SECOND)       /* for the last frames of a connection that has closed */
#define IDLE_LIMIT (120 * SECOND) /* for UDP, and for a connection that is never answered */

enum {
    ROUTE_LIMIT = 60000,
    FRAMES_IN_A_TURN = 64,
    SEGMENT_LIMIT = 32 << 10,
};

static const struct endpoint service_endpoint = {VIRTUAL_V4(VIRTUAL_SERVICE), STACK_SERVICE_PORT};

struct route_key {
    struct endpoint inside, outside;
    uint16_t kind;
};

struct route {
    RB_ENTRY(route) by_endpoints;
    TAILQ_ENTRY(route) link;
    LIST_ENTRY(route) spent;
    struct route_key key;
    struct ether_addr station, router_station;
    struct flow flow; /* not used for DNS over TCP, whose queries are flows of their own */
    uint16_t alias;   /* or 0 */
    bool is_listed, is_for_lookups, is_served;
    bool is_answered, has_sent_all, has_received_all, is_closed, is_cut, is_spent;
    uint32_t first_sent, next_sent, next_received; /* sequence numbers, as the program has them */
    struct receipt {
        uint32_t acknowledged;
        uint16_t window;
    } by_stack, by_program; /* the latest */
    int64_t active_at;
};

static int compare_routes(const struct route *a, const struct route *b)
{
    int order = a->key.inside.port - b->key.inside.port;
    return order ? order : memcmp(&a->key, &b->key, sizeof a->key);
}

RB_GENERATE_INTERNAL(route_tree, route, by_endpoints, compare_routes,
                     __attribute__((unused)) static)

static struct route *find_route(struct router *router, struct route_key key)
{
    struct route wanted;
    wanted.key = key;
    return RB_FIND(route_tree, &router->by_endpoints, &wanted);
}

static void unlist(struct router *router, struct route *route)
{
    if (route->is_listed)
        RB_REMOVE(route_tree, &router->by_endpoints, route);
    if (route->is_spent)
        LIST_REMOVE(route, spent);
    route->is_listed = route->is_spent = false;
    route->is_closed = true;
}

/* NULL if the frame is to be refused. */
static struct route *add_route(struct router *router, const struct frame *frame)
{
    bool is_tcp = frame->kind == FRAME_TCP;
    auto_free struct route *route = allocate(sizeof *route);
    *route = (struct route){.key = {frame->from, frame->to, frame->kind},
                            frame->from_station,
                            frame->to_station,
                            .is_listed = true,
                            .is_for_lookups = is_tcp && frame->to.port == PORT_DNS,
                            .first_sent = frame->sequence,
                            .next_sent = frame->sequence + 1};
    struct endpoint destination = gate_destination(&frame->to);
    route->flow.has_ended = route->is_for_lookups;
    if (!route->is_for_lookups)
        flow_open(&route->flow, router->flows, is_tcp ? IPPROTO_TCP : IPPROTO_UDP, frame->from.port,
                  &destination);
    if (route->flow.passage.action == FLOW_BLOCKED || router->count == ROUTE_LIMIT) {
        flow_end(&route->flow);
        return NULL;
    }
    if (is_tcp && (route->is_for_lookups || route->flow.passage.action == FLOW_SINKHOLED)) {
        while (!++router->last_alias || router->by_alias[router->last_alias])
            continue;
        router->by_alias[route->alias = router->last_alias] = route;
    }
    RB_INSERT(route_tree, &router->by_endpoints, route);
    TAILQ_INSERT_TAIL(&router->routes, route, link);
    router->count++;
    return take_pointer(&route);
}

static void remove_route(struct router *router, struct route *route)
{
    unlist(router, route);
    flow_end(&route->flow);
    TAILQ_REMOVE(&router->routes, route, link);
    router->by_alias[route->alias] = NULL;
    router->count--;
    free(route);
}

static void refuse(struct router *router, const struct frame *frame)
{
    char buffer[FRAME_LIMIT];
    struct frame reset = frame_reverse(frame);
    reset.flags = TH_RST | TH_ACK;
    reset.sequence = frame->acknowledged;
    reset.acknowledged = frame_sequence_end(frame);
    if (frame->kind == FRAME_UDP)
        tap_write(&router->tap, frame_build_refusal(frame, buffer));
    else if (!(frame->flags & TH_RST))
        tap_write_frame(&router->tap, &reset);
}

static void give_to_stack(struct router *router, const struct route *route, struct frame frame)
{
    char buffer[FRAME_LIMIT];
    if (route->alias) {
        frame.from = (struct endpoint){VIRTUAL_V4(VIRTUAL_SANDBOX), route->alias};
        frame.to = service_endpoint;
    }
    stack_input(router->stack, frame_build(&frame, buffer));
}

static struct frame next_segment(const struct route *route, uint8_t flags)
{
    return (struct frame){FRAME_TCP,
                          route->station,
                          route->router_station,
                          route->key.inside,
                          route->key.outside,
                          .sequence = route->next_sent,
                          .acknowledged = route->next_received,
                          .flags = flags};
}

/* Resets both ends. libslirp may not have taken all that it was given, so it gets two guesses. */
static void cut(struct router *router, struct route *route)
{
    route->is_cut = route->is_closed = true;
    flow_end(&route->flow);
    if (route->key.kind == FRAME_UDP)
        return;
    struct frame frame = next_segment(route, TH_ACK);
    refuse(router, &frame);
    frame.flags = TH_RST;
    give_to_stack(router, route, frame);
    frame.sequence = route->by_stack.acknowledged;
    give_to_stack(router, route, frame);
}

static void note_end(struct route *route, const struct frame *frame, bool *has_finished)
{
    *has_finished |= frame->flags & TH_FIN;
    route->is_closed |= (frame->flags & TH_RST) || (route->has_sent_all && route->has_received_all);
    route->active_at = clock_now();
    /* The service may have more to read, so the sweep ends those. */
    if (route->is_closed && !route->alias)
        flow_end(&route->flow);
}

/* Gives libslirp bytes that the flow has let go, which end where those that it withholds begin. */
static void release(struct router *router, const struct route *route, struct bytes data)
{
    struct frame frame = next_segment(route, TH_ACK | TH_PUSH);
    frame.acknowledged = route->by_program.acknowledged;
    frame.window = route->by_program.window;
    while (data.size && !route->flow.has_ended) {
        frame.sequence = route->next_sent - route->flow.withheld - data.size;
        frame.payload = bytes_take(&data, SEGMENT_LIMIT);
        give_to_stack(router, route, frame);
    }
}

/* libslirp gets the frame without its bytes, and we acknowledge them, or the program's TCP might
 * wait with the rest. The window ends where libslirp's does, so that it will take them later. */
static void withhold_segment(struct router *router, const struct route *route, struct frame frame)
{
    bool wants_answer = frame.payload.size || frame.sequence != route->next_sent;
    bool is_probe = wants_answer && !frame.payload.size; /* of the window, from a byte too early */
    frame.sequence = route->next_sent - route->flow.withheld - is_probe;
    frame.payload.size = 0;
    give_to_stack(router, route, frame);

    int32_t room =
        (int32_t)(route->by_stack.acknowledged + route->by_stack.window - route->next_sent);
    struct frame answer = frame_reverse(&frame);
    answer.flags = TH_ACK;
    answer.sequence = route->next_received;
    answer.acknowledged = route->next_sent;
    answer.window = MAX(room, 0);
    if (wants_answer && !route->is_closed)
        tap_write_frame(&router->tap, &answer);
}

/* Each byte is inspected once, in order. What comes early is dropped, and is sent again. */
static bool inspect_segment(struct router *router, struct route *route, const struct frame *frame)
{
    int32_t seen = (int32_t)(route->next_sent - frame->sequence);
    struct bytes fresh = frame->payload;
    if (!fresh.size)
        return true;
    if (seen < 0 || (frame->flags & TH_SYN))
        return false;
    bytes_take(&fresh, seen);
    if (!fresh.size || route->is_for_lookups) {
        route->next_sent += fresh.size;
        return true;
    }
    /* A server does not see an urgent byte where we do. */
    bool is_ambiguous =
        (frame->flags & TH_URG) && !route->alias && route->flow.stream.protocol == PROTOCOL_HTTP;
    struct bytes cleared = fresh;
    if (route->flow.has_ended || route->has_sent_all || is_ambiguous ||
        !flow_inspect(&route->flow, &cleared)) {
        cut(router, route);
        return false;
    }
    route->next_sent += fresh.size;
    if (cleared.data != fresh.data) /* or else the frame itself carries just that */
        release(router, route, cleared);
    return true;
}

/* A FIN that comes early is dropped too. */
static bool inspect_end(struct router *router, struct route *route, const struct frame *frame)
{
    if (!(frame->flags & TH_FIN))
        return true;
    if ((int32_t)(route->next_sent - frame->sequence) < 0)
        return false;
    struct bytes cleared;
    if (!flow_inspect_end(&route->flow, &cleared)) {
        cut(router, route);
        return false;
    }
    release(router, route, cleared);
    return true;
}

/* Once each side has acknowledged the other's FIN. */
static void note_spent(struct router *router, struct route *route, const struct frame *frame)
{
    if (route->is_spent || !route->has_received_all || !route->has_sent_all ||
        frame->acknowledged != route->next_received ||
        route->by_stack.acknowledged != route->next_sent + 1)
        return;
    route->is_spent = true;
    LIST_INSERT_HEAD(&router->spent, route, spent);
}

static void route_segment(struct router *router, const struct frame *frame, struct bytes bytes)
{
    struct route *route = find_route(router, (struct route_key){frame->from, frame->to, FRAME_TCP});
    bool opens = (frame->flags & (TH_SYN | TH_ACK | TH_RST)) == TH_SYN;
    if (opens && route && route->first_sent != frame->sequence) {
        unlist(router, route);
        route = NULL;
    }
    if (opens && !route)
        route = add_route(router, frame);
    if (!route || route->is_cut) {
        refuse(router, frame);
        return;
    }
    route->by_program = (struct receipt){frame->acknowledged, frame->window};
    if (!inspect_segment(router, route, frame) || !inspect_end(router, route, frame))
        return;
    if (route->flow.withheld)
        withhold_segment(router, route, *frame);
    else if (route->alias)
        give_to_stack(router, route, *frame);
    else
        stack_input(router->stack, bytes);
    note_end(route, frame, &route->has_sent_all);
    note_spent(router, route, frame);
    if (route->alias && !route->is_served)
        service_accept(router->service, frame, route->is_for_lookups ? NULL : &route->flow,
                       &route->is_served);
}

static void deliver_answer(const struct asker *asker, struct bytes answer)
{
    struct frame frame = frame_reverse(&asker->frame);
    frame.payload = answer;
    tap_write_frame(asker->context, &frame);
}

static void route_datagram(struct router *router, const struct frame *frame, struct bytes bytes)
{
    if (frame->to.port == PORT_DNS &&
        resolver_ask(router->service->resolver,
                     &(struct asker){deliver_answer, &router->tap, *frame}, frame->payload))
        return;
    struct route *route = find_route(router, (struct route_key){frame->from, frame->to, FRAME_UDP});
    if (route && route->is_cut)
        unlist(router, take_pointer(&route));
    if (!route && !(route = add_route(router, frame))) {
        refuse(router, frame);
        return;
    }
    route->active_at = clock_now();
    flow_inspect(&route->flow, &(struct bytes){frame->payload.data, frame->payload.size});
    if (route->flow.passage.action == FLOW_ALLOWED)
        stack_input(router->stack, bytes);
}

static void route_frame(struct router *router, struct bytes bytes)
{
    struct frame frame = frame_parse(bytes);
    bool may_open = frame.kind == FRAME_UDP || (frame.kind == FRAME_TCP && (frame.flags & TH_SYN));
    if (may_open && held_keep(&router->held, router->flows, &frame, bytes))
        return;
    if (frame.kind == FRAME_TCP)
        route_segment(router, &frame, bytes);
    else if (frame.kind == FRAME_UDP)
        route_datagram(router, &frame, bytes);
    else if (frame.kind == FRAME_NEIGHBOUR)
        stack_input(router->stack, bytes);
}

void router_serve(struct router *router)
{
    struct bytes bytes;
    for (int i = 0; i < FRAMES_IN_A_TURN && (bytes = tap_read(&router->tap)).size; i++)
        route_frame(router, bytes);
}

static void note_incoming(struct route *route, const struct frame *frame)
{
    if (frame->kind == FRAME_UDP) {
        route->flow.received += (int64_t)frame->payload.size;
        route->active_at = clock_now();
        return;
    }
    if (!route->is_answered)
        route->next_received = frame_sequence_end(frame);
    route->is_answered = true;
    route->by_stack = (struct receipt){frame->acknowledged, frame->window};
    int32_t fresh = (int32_t)(frame_sequence_end(frame) - route->next_received);
    if (fresh > 0) {
        route->next_received += fresh;
        route->flow.received += fresh - !!(frame->flags & TH_FIN);
    }
    note_end(route, frame, &route->has_received_all);
}

static ssize_t take_from_stack(const void *data, size_t size, void *context)
{
    struct router *router = context;
    struct frame frame = frame_parse((struct bytes){data, size});
    bool is_from_service = memcmp(&frame.from, &service_endpoint, sizeof frame.from) == 0;
    struct route *route =
        is_from_service ? router->by_alias[frame.to.port]
                        : find_route(router, (struct route_key){frame.to, frame.from, frame.kind});
    if (route && route->is_listed && !route->is_cut) {
        note_incoming(route, &frame);
        frame.from = route->key.outside;
        frame.to = route->key.inside;
    } else if (frame.kind != FRAME_NEIGHBOUR && frame.kind != FRAME_ICMP) {
        return (ssize_t)size;
    }
    if (is_from_service)
        tap_write_frame(&router->tap, &frame);
    else
        tap_write(&router->tap, (struct bytes){data, size});
    return (ssize_t)size;
}

void router_open(struct router *router, struct flows *flows, struct service *service)
{
    router->flows = flows;
    router->service = service;
    TAILQ_INIT(&router->routes);
    router->stack = stack_open(take_from_stack, router);
}

void router_release_spent(struct router *router)
{
    for (struct route *route; (route = LIST_FIRST(&router->spent));) {
        struct frame reset = next_segment(route, TH_RST);
        reset.sequence = route->by_stack.acknowledged;
        give_to_stack(router, route, reset);
        unlist(router, route);
    }
}

void router_sweep(struct router *router)
{
    int64_t now = clock_now();
    if (now < router->next_sweep)
        return;
    router->next_sweep = now + SWEEP_INTERVAL;
    struct route *route, *next;
    TAILQ_FOREACH_SAFE(route, &router->routes, link, next) {
        int64_t idle = now - route->active_at;
        release(router, route, flow_take_overdue(&route->flow));
        flow_report_progress(&route->flow);
        if (!route->is_served &&
            (route->is_closed ? idle > LINGER : !route->is_answered && idle > IDLE_LIMIT))
            remove_route(router, route);
    }
}

void router_review(struct router *router)
{
    struct route *route;
    TAILQ_FOREACH(route, &router->routes, link)
        if (!flow_review(&route->flow))
            cut(router, route);
    typeof(router->held.frames) frames = router->held.frames;
    router->held.frames = (typeof(frames)){0};
    if (router->flows->gate.on_violation != ACTION_ASK)
        map_free(&router->held.asked);
    for (size_t i = 0; i < frames.count; i++) {
        route_frame(router, buffer_bytes(&frames.items[i]));
        buffer_free(&frames.items[i]);
    }
    free(frames.items);
}

bool router_is_sending(const struct router *router)
{
    const struct route *route;
    TAILQ_FOREACH(route, &router->routes, link)
        if (route->is_answered && !route->is_closed && !route->has_sent_all)
            return true;
    return false;
}

void router_end_all(struct router *router)
{
    struct route *route;
    TAILQ_FOREACH(route, &router->routes, link)
        flow_end(&route->flow);
}
