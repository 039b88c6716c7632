#include "tracer/gateway/flow.h"

#include <sys/param.h>

#include "base/clock.h"
#include "base/memory.h"

#define PAUSE (1 * SECOND)

enum {
    WITHHELD_LIMIT = 32 << 10, /* half of TCP's window, which has to take all of it at once */
    KEPT_OF_ONE = 1 << 20,
    KEPT_OF_ALL = 64 << 20,
};

/* A run must not go on unseen. */
static void send_record(struct flows *all, struct record *record)
{
    record->time = clock_now() - all->origin;
    if (record_send(&all->ring, record) < 0)
        _exit(STATUS_FAILED);
}

static char *wanted_entry(const struct flow *flow, const char *address)
{
    if (flow->passage.action == FLOW_ALLOWED && !flow->passage.is_violation)
        return NULL;
    if (flow->is_lookup)
        return text_copy(flow->host);
    bool by_name = flow->host && !flow->passage.needs_address;
    bool names_port = by_name && flow->stream.site_port > 0;
    return host_with_port(by_name ? flow->host : address,
                          names_port ? flow->stream.site_port : flow->destination.port);
}

static void report(struct flow *flow)
{
    struct address_text address = address_text(&flow->destination.address);
    auto_free char *wanted = wanted_entry(flow, address.text);
    bool is_logged = flow->passage.is_violation && flow->passage.action == FLOW_ALLOWED;
    struct record record = {
        RECORD_FLOW,
        .flow = {flow->id, flow->began, flow->transport, flow->local_port, bytes_of(address.text),
                 flow->destination.port, bytes_of(flow->host), flow->stream.protocol,
                 flow->passage.action,
                 (flow->has_ended ? FLOW_ENDED : 0) | (flow->is_lookup ? FLOW_LOOKUP : 0) |
                     (is_logged ? FLOW_LOGGED : 0),
                 flow->sent, flow->received, bytes_of(flow->stream.request),
                 bytes_of(flow->stream.server_name), bytes_of(wanted)}};
    flow->reported = flow->sent + flow->received;
    send_record(flow->all, &record);
}

/* Returns whether the flow goes on. The tracer takes our exit status for the policy's word. */
static bool apply(struct flow *flow, struct passage passage)
{
    if (passage.action != FLOW_ALLOWED || !flow->passage.is_violation)
        flow->passage = passage;
    if (passage.action != FLOW_BLOCKED)
        return true;
    flow_end(flow);
    if (passage.is_violation && flow->all->gate.on_violation == ACTION_KILL)
        _exit(STATUS_POLICY);
    return false;
}

static void begin(struct flow *flow, struct flows *all, int transport, uint16_t local_port,
                  const struct endpoint *destination)
{
    *flow = (struct flow){all,       ++all->last_id, clock_now() - all->origin,
                          transport, local_port,     *destination};
    flow->stream.protocol = transport == IPPROTO_UDP ? PROTOCOL_UDP : PROTOCOL_TCP;
}

static void set_host(struct flow *flow, const char *host)
{
    free(flow->host);
    flow->host = host ? text_copy(host) : NULL;
}

void flow_open(struct flow *flow, struct flows *all, int transport, uint16_t local_port,
               const struct endpoint *destination)
{
    begin(flow, all, transport, local_port, destination);
    set_host(flow, gate_name_of(&all->gate, destination));
    if (apply(flow, gate_judge_connection(&all->gate, destination, transport)))
        report(flow);
}

void flow_open_lookup(struct flow *flow, struct flows *all, int transport, uint16_t local_port,
                      const struct endpoint *server, const struct dns_query *query)
{
    begin(flow, all, transport, local_port, server);
    set_host(flow, query->name);
    flow->stream.request = text_copy(query->spelling);
    flow->is_lookup = true;
    flow->stream.protocol = PROTOCOL_DNS;
    if (apply(flow, gate_judge_lookup(&all->gate, query->name)))
        report(flow);
}

static bool judge_site(struct flow *flow)
{
    struct passage passage = gate_judge_site(&flow->all->gate, &flow->destination,
                                             flow->stream.site, flow->stream.site_port);
    bool is_refused = passage.action == FLOW_BLOCKED || passage.is_violation;
    bool is_name = !address_parse(flow->stream.site, &(struct address){0});
    if (is_refused || (is_name && !flow->passage.is_violation))
        set_host(flow, flow->stream.site);
    return apply(flow, passage);
}

/* Of what is withheld and `data` after it, keeps the last `count` bytes and returns the others. */
static struct bytes withhold(struct flow *flow, struct bytes data, size_t count)
{
    struct buffer *backlog = &flow->backlog;
    if (flow->withheld && flow->withheld < backlog->size)
        memmove(backlog->data, backlog->data + backlog->size - flow->withheld, flow->withheld);
    backlog->size = flow->withheld;
    if (flow->withheld || count) {
        buffer_add(backlog, data);
        flow->withheld = MIN(count, backlog->size);
        data = (struct bytes){backlog->data, backlog->size - flow->withheld};
    } else {
        buffer_free(backlog);
    }
    flow->sent += (int64_t)data.size;
    return data;
}

/* Returns false, and ends the flow, if a head is past the limit and has yet to name its site. */
static bool withhold_head(struct flow *flow, struct bytes *data)
{
    struct unfinished_head head = stream_unfinished_head(&flow->stream);
    struct passage unnamed = {FLOW_ALLOWED};
    if (head.size && flow->passage.action == FLOW_ALLOWED)
        unnamed = gate_judge_site(&flow->all->gate, &flow->destination, STREAM_UNREADABLE, 0);
    bool may_be_refused = unnamed.action == FLOW_BLOCKED, fits = head.size <= WITHHELD_LIMIT;
    if (may_be_refused && !fits && head.is_certain && !flow->stream.head_names_site) {
        set_host(flow, STREAM_UNREADABLE);
        return apply(flow, unnamed);
    }
    *data = withhold(flow, *data, may_be_refused && fits ? head.size : 0);
    flow->withheld_until = flow->withheld && !head.is_certain ? clock_now() + PAUSE : 0;
    return true;
}

bool flow_inspect(struct flow *flow, struct bytes *data)
{
    struct bytes written = *data;
    bool is_allowed = flow->passage.action == FLOW_ALLOWED, had_site = flow->stream.site;
    for (struct bytes rest = written; flow->transport == IPPROTO_TCP && rest.size;) {
        if (stream_read(&flow->stream, &rest) != STREAM_NAMES_SITE)
            continue;
        if (is_allowed && !judge_site(flow))
            return false;
        flow_learn(flow, &flow->stream);
    }
    if (!withhold_head(flow, data))
        return false;
    if (flow->stream.site && !had_site)
        report(flow);
    if (is_allowed ? flow->all->keeps_allowed && flow->stream.protocol != PROTOCOL_TLS
                   : flow->transport == IPPROTO_UDP)
        flow_keep(flow, written);
    return true;
}

bool flow_inspect_end(struct flow *flow, struct bytes *data)
{
    struct bytes line_end = bytes_of("\n");
    enum stream_state state = flow->stream.state;
    if (flow->passage.action == FLOW_ALLOWED &&
        (state == STREAM_IN_REQUEST_LINE || state == STREAM_IN_HEADERS) &&
        stream_read(&flow->stream, &line_end) == STREAM_NAMES_SITE && !judge_site(flow))
        return false;
    *data = withhold(flow, (struct bytes){0}, 0);
    return true;
}

struct bytes flow_take_overdue(struct flow *flow)
{
    bool is_overdue = flow->withheld && flow->withheld_until && flow->withheld_until < clock_now();
    return is_overdue ? withhold(flow, (struct bytes){0}, 0) : (struct bytes){0};
}

bool flow_review(struct flow *flow)
{
    if (flow->has_ended || flow->passage.action != FLOW_ALLOWED)
        return true;
    struct passage passage =
        gate_judge_connection(&flow->all->gate, &flow->destination, flow->transport);
    /* The program began this while it was allowed, so it is not to be killed for it. */
    if (passage.action == FLOW_ALLOWED && flow->stream.site)
        passage = gate_judge_site(&flow->all->gate, &flow->destination, flow->stream.site,
                                  flow->stream.site_port);
    if (passage.action == FLOW_ALLOWED)
        return true;
    flow->passage = (struct passage){FLOW_BLOCKED, true, passage.needs_address};
    flow_end(flow);
    return false;
}

void flow_learn(struct flow *flow, const struct stream *plain)
{
    if (!flow->host && plain->site && !address_parse(plain->site, &(struct address){0}))
        set_host(flow, plain->site);
    if (!flow->stream.request && plain->request) {
        flow->stream.request = text_copy(plain->request);
        report(flow);
    }
}

void flow_keep(struct flow *flow, struct bytes data)
{
    if (flow->kept > KEPT_OF_ONE || !data.size)
        return;
    struct bytes kept =
        bytes_take(&data, MIN(KEPT_OF_ONE - flow->kept, KEPT_OF_ALL - flow->all->kept));
    flow->all->kept += kept.size;
    flow->kept = data.size ? SIZE_MAX : flow->kept + kept.size;
    struct record record = {RECORD_PAYLOAD, .payload = {flow->id, .data = kept, data.size > 0}};
    send_record(flow->all, &record);
}

void flow_report_progress(struct flow *flow)
{
    if (!flow->has_ended && flow->reported != flow->sent + flow->received)
        report(flow);
}

void flow_end(struct flow *flow)
{
    if (flow->has_ended)
        return;
    flow->has_ended = true;
    report(flow);
    free(take_pointer(&flow->host));
    stream_free(&flow->stream);
    buffer_free(&flow->backlog);
    flow->withheld = 0;
}
