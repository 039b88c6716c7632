#include "tracer/gateway/held.h"

#include "base/clock.h"
#include "base/memory.h"

enum {
    FRAME_COUNT_LIMIT = 256 /* past this, what is forbidden is refused */
};

/* The entry that it lacks, or NULL. */
static char *find_wanted(const struct gate *gate, const struct frame *frame)
{
    struct dns_query query;
    struct endpoint destination = gate_destination(&frame->to);
    if (frame->to.port == PORT_DNS)
        return frame->kind == FRAME_UDP && dns_read_query(frame->payload, &query) &&
                       host_is_valid_name(query.name) &&
                       gate_judge_lookup(gate, query.name).is_violation
                   ? text_copy(query.name)
                   : NULL;
    struct passage passage = gate_judge_connection(
        gate, &destination, frame->kind == FRAME_TCP ? IPPROTO_TCP : IPPROTO_UDP);
    const char *name = passage.needs_address ? NULL : gate_name_of(gate, &destination);
    return passage.is_violation
               ? host_with_port(name ? name : address_text(&destination.address).text,
                                destination.port)
               : NULL;
}

bool held_keep(struct held *held, struct flows *flows, const struct frame *frame,
               struct bytes bytes)
{
    const struct gate *gate = &flows->gate;
    if (gate->on_violation != ACTION_ASK || !network_has_gateway(gate->mode) ||
        held->frames.count == FRAME_COUNT_LIMIT)
        return false;
    auto_free char *wanted = find_wanted(gate, frame);
    if (!wanted || strings_contain(&gate->answered, wanted))
        return false;
    buffer_add(array_push(&held->frames), bytes);
    struct record record = {RECORD_QUESTION, clock_now() - flows->origin,
                            .question = {0, 0, bytes_of(wanted), bytes_of("network.allow")}};
    if (!map_find(&held->asked, wanted) && record_send(&flows->ring, &record) == 0)
        map_add(&held->asked, wanted);
    return true;
}
