#include "analyzer/collect/outflow.h"

#include <inttypes.h>
#include <sys/param.h>
#include <sys/syscall.h>

#include "base/interpreter.h"
#include "base/memory.h"
#include "base/path.h"
#include "wire/address.h"

enum {
    STREAM_LIMIT = 1 << 20,
    OVERLAP = 4096,
    HELD_LIMIT = 16 << 20,
    STREAMS_LIMIT = 4096,
    SMALL = 16 << 10, /* cheap enough to scan again at every look */
};

struct gathered {
    struct scan_job job; /* with no bytes */
    struct buffer data;
    size_t scanned;
};

static void submit(struct outflow *outflow, struct gathered *stream)
{
    if (stream->scanned == stream->data.size)
        return;
    struct scan_job job = stream->job;
    job.subject = text_copy(job.subject);
    job.window = (struct window){-1, stream->scanned = stream->data.size};
    buffer_add(&job.window.held, buffer_bytes(&stream->data));
    scanner_submit(outflow->scanner, job);
}

static void end_stream(struct outflow *outflow, const char *key)
{
    auto_free struct gathered *stream = map_remove(&outflow->streams, key);
    if (!stream)
        return;
    submit(outflow, stream);
    outflow->held -= stream->data.size;
    buffer_free(&stream->data);
    free(stream->job.subject);
}

/* A flow's stream stays, if emptied, since only it knows where the flow goes. */
static void shorten(struct outflow *outflow, struct gathered *stream, size_t kept)
{
    struct buffer tail = {0};
    submit(outflow, stream);
    kept = MIN(kept, stream->data.size);
    if (kept)
        buffer_add(&tail, (struct bytes){stream->data.data + stream->data.size - kept, kept});
    outflow->held -= stream->data.size - kept;
    buffer_free(&stream->data);
    stream->data = tail;
    stream->scanned = kept;
}

static void make_room(struct outflow *outflow)
{
    for (struct map_entry *entry = map_first(&outflow->streams), *next; entry; entry = next) {
        next = map_next(entry);
        if (entry->key[0] == 'f')
            shorten(outflow, entry->value, 0);
        else
            end_stream(outflow, entry->key);
    }
}

static struct gathered *open_stream(struct outflow *outflow, const char *key, struct scan_job job,
                                    const char *subject)
{
    struct map_entry *entry = map_add(&outflow->streams, key);
    struct gathered *stream = entry->value = entry->value ? entry->value : allocate(sizeof *stream);
    free(stream->job.subject);
    stream->job = job;
    stream->job.subject = text_copy(subject);
    return stream;
}

static void gather(struct outflow *outflow, struct gathered *stream, struct bytes data)
{
    buffer_add(&stream->data, data);
    outflow->held += data.size;
    if (stream->data.size >= STREAM_LIMIT)
        shorten(outflow, stream, OVERLAP);
    if (outflow->held > HELD_LIMIT || outflow->streams.count % STREAMS_LIMIT == 0)
        make_room(outflow);
}

/* Data in a name is often cut up, with one piece at the front of each of many names. */
static void follow_lookup(struct outflow *outflow, const struct record *record)
{
    const struct record_flow *flow = &record->flow;
    auto_free char *name = bytes_copy(flow->request.size ? flow->request : flow->host);
    if (!outflow->scanner->marks.count ||
        (outflow->last_name && text_equal(outflow->last_name, name)))
        return;
    const char *domain = strchrnul(name, '.');
    const char *last = strrchr(domain, '.'),
               *site = last && last > domain ? memrchr(domain, '.', last - domain) : domain;
    auto_free char *subject = text_format("names below %s", site[0] ? site + 1 : ".");
    auto_free char *whole = text_format("n%s", subject), *fronts = text_format("l%s", subject);
    struct scan_job job = {
        .time = record->time, ORIGIN_SENT, 0, flow->id, .wants_marks_only = true};
    gather(outflow, open_stream(outflow, whole, job, subject),
           (struct bytes){name, site - name + !!site[0]});
    gather(outflow, open_stream(outflow, fronts, job, subject),
           (struct bytes){name, domain - name});
    free(outflow->last_name);
    outflow->last_name = take_pointer(&name);
}

static void follow_flow(struct outflow *outflow, const struct record *record)
{
    const struct record_flow *flow = &record->flow;
    auto_free char *key = text_format("f%" PRId64, flow->id);
    auto_free char *host = bytes_copy(flow->host.size ? flow->host : flow->address);
    auto_free char *subject = host_with_port(host, (int)flow->port);
    open_stream(outflow, key, (struct scan_job){.time = record->time, ORIGIN_SENT, 0, flow->id},
                subject);
    if (flow->flags & FLOW_ENDED)
        end_stream(outflow, key);
}

static void follow_address(struct outflow *outflow, const struct record_syscall *call)
{
    struct endpoint endpoint;
    if (!endpoint_from_socket(call->data, &endpoint))
        return;
    if (outflow->addresses.count == STREAMS_LIMIT)
        map_free_with_values(&outflow->addresses);
    auto_free char *key = text_format("%" PRId64 " %d", call->pid, (int)call->args[0]);
    struct map_entry *entry = map_add(&outflow->addresses, key);
    free(entry->value);
    entry->value = host_with_port(address_text(&endpoint.address).text, endpoint.port);
}

static struct gathered *find_stream(struct outflow *outflow, const struct record *record)
{
    const struct record_payload *payload = &record->payload;
    auto_free char *flow = payload->flow ? text_format("f%" PRId64, payload->flow) : NULL;
    const struct map_entry *known = flow ? map_find(&outflow->streams, flow) : NULL;
    if (flow || !outflow->scanner->marks.count)
        return known ? known->value : NULL;
    auto_free char *descriptor = text_format("%" PRId64 " %" PRId64, payload->pid, payload->fd);
    auto_free char *target = bytes_copy(payload->target);
    auto_free char *key = text_format("t%s", target[0] ? target : descriptor);
    const struct map_entry *address = map_find(&outflow->addresses, descriptor);
    bool is_file = target[0] == '/';
    struct scan_job job = {.time = record->time,
                           is_file ? ORIGIN_WRITTEN : ORIGIN_SENT,
                           payload->pid,
                           .wants_marks_only = is_file};
    return open_stream(outflow, key, job,
                       is_file   ? target
                       : address ? address->value
                                 : "a local socket");
}

static void follow_payload(struct outflow *outflow, const struct record *record)
{
    struct gathered *stream = find_stream(outflow, record);
    if (!stream)
        return;
    stream->job.time = record->time;
    scanner_skip(outflow->scanner, &stream->job,
                 record->payload.is_cut ? "more was sent than is kept" : NULL);
    gather(outflow, stream, record->payload.data);
}

/* Such as that of `sh -c`. Each argument is given as a line. */
static void scan_inline_script(struct outflow *outflow, const struct record *record,
                               const char *exe)
{
    auto_strings struct strings argv = {0};
    bytes_split(record->exec.argv, &argv);
    if (!outflow->scanner->uses_yara || interpreter_find_script(exe, &argv).source != SCRIPT_INLINE)
        return;
    auto_free char *lines = strings_join(&argv, "\n");
    struct scan_job job = {.time = record->time,
                           ORIGIN_EXECUTED,
                           record->exec.pid,
                           .subject = text_format("the command line of %s", path_name(exe)),
                           {-1, strlen(lines) + 1}};
    buffer_add(&job.window.held, bytes_of(lines));
    buffer_add(&job.window.held, bytes_of("\n"));
    scanner_submit(outflow->scanner, job);
}

static void follow_arguments(struct outflow *outflow, const struct record *record)
{
    struct scan_job job = {.time = record->time,
                           ORIGIN_ARGUMENT,
                           record->exec.pid,
                           .subject = bytes_copy(record->exec.exe),
                           {-1, record->exec.argv.size},
                           .wants_marks_only = true};
    scan_inline_script(outflow, record, job.subject);
    buffer_add(&job.window.held, record->exec.argv);
    scanner_submit(outflow->scanner, job);
}

/* Spelling a secret backwards is the one common disguise that is no encoding. */
static char *reverse(char *text)
{
    for (size_t front = 0, back = strlen(text); front + 1 < back; front++) {
        char held = text[front];
        text[front] = text[--back];
        text[back] = held;
    }
    return text;
}

static void add_marks(struct marks *marks, const struct record_place *place)
{
    auto_free char *name = bytes_copy(place->name);
    auto_strings struct strings list = {0};
    bytes_split(place->marks, &list);
    for (size_t i = 0; i < list.count; i++) {
        marks_add(marks, name, list.items[i]);
        marks_add(marks, name, reverse(list.items[i]));
    }
}

void outflow_follow(struct outflow *outflow, const struct record *record)
{
    bool has_marks = outflow->scanner->marks.count;
    if (record->type == RECORD_PLACE)
        add_marks(&outflow->scanner->marks, &record->place);
    else if (record->type == RECORD_SYSCALL && record->syscall.transport && has_marks)
        follow_address(outflow, &record->syscall);
    else if (record->type == RECORD_EXEC && has_marks)
        follow_arguments(outflow, record);
    else if (record->type == RECORD_FLOW && (has_marks || outflow->scanner->uses_yara))
        (record->flow.flags & FLOW_LOOKUP ? follow_lookup : follow_flow)(outflow, record);
    else if (record->type == RECORD_PAYLOAD)
        follow_payload(outflow, record);
}

void outflow_catch_up(struct outflow *outflow)
{
    MAP_FOREACH(entry, &outflow->streams) {
        struct gathered *stream = entry->value;
        if (stream->job.origin == ORIGIN_SENT &&
            (stream->data.size < SMALL || stream->data.size >= 2 * stream->scanned))
            submit(outflow, stream);
    }
}

void outflow_finish(struct outflow *outflow)
{
    for (const struct map_entry *entry; (entry = map_first(&outflow->streams));)
        end_stream(outflow, entry->key);
    map_free_with_values(&outflow->addresses);
    free(outflow->last_name);
}
