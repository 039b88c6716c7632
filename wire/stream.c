#include "wire/stream.h"

#include <ctype.h>
#include <sys/param.h>

#include "base/memory.h"
#include "wire/address.h"

enum {
    LINE_LIMIT = 4096, /* the rest of a longer line is skipped */
    REQUEST_LIMIT = 1024,
    GREETING_LIMIT = 64 << 10,
    TLS_HANDSHAKE = 22,
    TLS_RECORD_HEADER = 5,
    TLS_CLIENT_HELLO = 1,
    TLS_SERVER_NAME = 0,
};

const char *const protocol_names[PROTOCOL_LIMIT] = {"tcp", "udp", "dns", "http", "tls", "ssh"};

static enum stream_event enter(struct stream *stream, enum stream_state state)
{
    stream->state = state;
    if (state == STREAM_IS_OPAQUE)
        buffer_free(&stream->held);
    return STREAM_WANTS_MORE;
}

static enum stream_event name_site(struct stream *stream, struct bytes authority)
{
    free(stream->site);
    stream->head_names_site = true;
    stream->site = host_split(bytes_take(&authority, REQUEST_LIMIT), &stream->site_port);
    return STREAM_NAMES_SITE;
}

static struct bytes take_vector(struct bytes *bytes, size_t length_size)
{
    return bytes_take(bytes, bytes_take_number(bytes, length_size));
}

static enum stream_event read_greeting(struct stream *stream, struct bytes hello)
{
    enum {
        VERSION_AND_RANDOM = 34
    };
    bytes_take(&hello, VERSION_AND_RANDOM);
    take_vector(&hello, 1); /* the session */
    take_vector(&hello, 2); /* the ciphers */
    take_vector(&hello, 1); /* the compression methods */
    enum stream_event event = STREAM_WANTS_MORE;
    for (struct bytes extensions = take_vector(&hello, 2); extensions.size;) {
        uint32_t type = bytes_take_number(&extensions, 2);
        struct bytes extension = take_vector(&extensions, 2);
        for (struct bytes names = take_vector(&extension, 2);
             type == TLS_SERVER_NAME && names.size;) {
            bytes_take(&names, 1);
            struct bytes name = take_vector(&names, 2);
            /* Of two names, we cannot know which one the server goes by. */
            event =
                name_site(stream, event == STREAM_NAMES_SITE ? bytes_of(STREAM_UNREADABLE) : name);
        }
    }
    if (event == STREAM_NAMES_SITE && !stream->server_name)
        stream->server_name = text_copy(stream->site);
    return event;
}

static enum stream_event read_record_header(struct stream *stream, struct bytes *input)
{
    uint32_t byte = bytes_take_number(input, 1);
    if (stream->header_length++ == 0 && byte != TLS_HANDSHAKE) {
        enter(stream, STREAM_IS_OPAQUE);
        return name_site(stream, bytes_of(STREAM_UNREADABLE));
    }
    stream->remaining = (stream->remaining << 8 | byte) & UINT16_MAX;
    if (stream->header_length < TLS_RECORD_HEADER)
        return STREAM_WANTS_MORE;
    stream->header_length = 0;
    return enter(stream, STREAM_IN_RECORD);
}

/* A greeting may be spread over any number of records. */
static enum stream_event read_record(struct stream *stream, struct bytes *input)
{
    struct bytes part = bytes_take(input, stream->remaining);
    buffer_add(&stream->held, part);
    if ((stream->remaining -= part.size) == 0)
        enter(stream, STREAM_IN_RECORD_HEADER);

    struct bytes message = buffer_bytes(&stream->held);
    uint32_t type = bytes_take_number(&message, 1), length = bytes_take_number(&message, 3);
    if (stream->held.size < 4 ||
        (type == TLS_CLIENT_HELLO && message.size < length && length <= GREETING_LIMIT))
        return STREAM_WANTS_MORE;
    enum stream_event event = STREAM_WANTS_MORE;
    if (type == TLS_CLIENT_HELLO && stream->protocol == PROTOCOL_TCP)
        stream->protocol = PROTOCOL_TLS;
    if (type == TLS_CLIENT_HELLO)
        event = length > GREETING_LIMIT ? name_site(stream, bytes_of(STREAM_UNREADABLE))
                                        : read_greeting(stream, bytes_take(&message, length));
    enter(stream, STREAM_IS_OPAQUE);
    return event;
}

static struct bytes trim(struct bytes bytes)
{
    while (bytes.size && isspace((unsigned char)bytes.data[0]))
        bytes_take(&bytes, 1);
    while (bytes.size && isspace((unsigned char)bytes.data[bytes.size - 1]))
        bytes.size--;
    return bytes;
}

static struct bytes take_until(struct bytes *bytes, const char *stops)
{
    size_t length = 0;
    while (length < bytes->size && (!bytes->data[length] || !strchr(stops, bytes->data[length])))
        length++;
    return bytes_take(bytes, length);
}

/* A proxy, and any server that follows the standard, goes by the target and not by the Host. */
static enum stream_event read_target(struct stream *stream, struct bytes line)
{
    stream->is_tunnel = bytes_start_with(line, "CONNECT ");
    take_until(&line, " \t");
    line = trim(line);
    struct bytes target = take_until(&line, " \t");
    if (stream->is_tunnel)
        return name_site(stream, target);
    if (!take_until(&target, ":/").size || !bytes_start_with(target, "://"))
        return STREAM_WANTS_MORE;
    bytes_take(&target, strlen("://"));
    return name_site(stream, take_until(&target, "/?#"));
}

static enum stream_event read_request_line(struct stream *stream, struct bytes line)
{
    bool is_ssh = bytes_start_with(line, "SSH-");
    bool is_http = !is_ssh && (bytes_contain(line, "HTTP/") || stream->held.size == LINE_LIMIT);
    if (stream->protocol == PROTOCOL_TCP && (is_ssh || is_http)) {
        stream->protocol = is_ssh ? PROTOCOL_SSH : PROTOCOL_HTTP;
        stream->request = bytes_copy((struct bytes){line.data, MIN(line.size, REQUEST_LIMIT)});
    }
    stream->is_chunked = stream->expects_continue = stream->is_in_host = false;
    stream->remaining = 0;
    enter(stream, is_http ? STREAM_IN_HEADERS : STREAM_IS_OPAQUE);
    return is_http ? read_target(stream, line) : STREAM_WANTS_MORE;
}

static enum stream_event end_request(struct stream *stream)
{
    enter(stream, STREAM_AT_START);
    return STREAM_ENDS_REQUEST;
}

static bool is_named(struct bytes name, const char *wanted)
{
    return name.size == strlen(wanted) && strncasecmp(name.data, wanted, name.size) == 0;
}

static enum stream_event read_header(struct stream *stream, struct bytes line)
{
    if (!line.size && (stream->is_tunnel || (!stream->is_chunked && !stream->remaining)))
        return end_request(stream);
    if (!line.size) {
        enter(stream, stream->is_chunked ? STREAM_IN_CHUNK_SIZE : STREAM_IN_BODY);
        return stream->expects_continue ? STREAM_AWAITS_CONTINUE : STREAM_WANTS_MORE;
    }
    /* Some servers join a folded line to the one before, and some end a line at a lone CR. */
    if ((stream->is_in_host && isblank((unsigned char)line.data[0])) || bytes_contain(line, "\r"))
        return name_site(stream, bytes_of(STREAM_UNREADABLE));
    struct bytes name = trim(take_until(&line, ":"));
    const char *value = line.size ? line.data + 1 : ""; /* a NUL follows it */
    bytes_take(&line, 1);
    if (is_named(name, "content-length"))
        stream->remaining = strtoull(value, NULL, 10);
    stream->is_chunked |= is_named(name, "transfer-encoding") && strcasestr(value, "chunked");
    stream->expects_continue |= is_named(name, "expect");
    stream->is_in_host = is_named(name, "host");
    if (stream->is_in_host && stream->held.size == LINE_LIMIT)
        return name_site(stream, bytes_of(STREAM_UNREADABLE));
    return stream->is_in_host && trim(line).size ? name_site(stream, trim(line))
                                                 : STREAM_WANTS_MORE;
}

static enum stream_event read_chunk_size(struct stream *stream, struct bytes line)
{
    if (!line.size)
        return STREAM_WANTS_MORE; /* the end of the chunk before */
    stream->remaining = strtoull(line.data, NULL, 16);
    return enter(stream, stream->remaining ? STREAM_IN_CHUNK : STREAM_IN_TRAILERS);
}

static enum stream_event read_trailer(struct stream *stream, struct bytes line)
{
    return line.size ? STREAM_WANTS_MORE : end_request(stream);
}

static enum stream_event read_line(struct stream *stream, struct bytes *input,
                                   enum stream_event (*read)(struct stream *, struct bytes line))
{
    const char *end = memchr(input->data, '\n', input->size);
    struct bytes part = bytes_take(input, end ? (size_t)(end - input->data) : input->size);
    buffer_add(&stream->held, bytes_take(&part, LINE_LIMIT - stream->held.size));
    if (!bytes_take(input, 1).size)
        return STREAM_WANTS_MORE;
    struct bytes line = buffer_bytes(&stream->held);
    line.size -= line.size && line.data[line.size - 1] == '\r';
    enum stream_event event = read(stream, line);
    stream->held.size = 0;
    return event;
}

static enum stream_event read_start(struct stream *stream, struct bytes *input)
{
    unsigned char first = input->data[0];
    stream->head_size = 0;
    stream->head_names_site = false;
    if (isspace(first))
        bytes_take(input, 1);
    else if (first == TLS_HANDSHAKE)
        enter(stream, STREAM_IN_RECORD_HEADER);
    else
        enter(stream, isgraph(first) ? STREAM_IN_REQUEST_LINE : STREAM_IS_OPAQUE);
    return STREAM_WANTS_MORE;
}

static enum stream_event read_some(struct stream *stream, struct bytes *input)
{
    switch (stream->state) {
    case STREAM_AT_START:
        return read_start(stream, input);
    case STREAM_IN_REQUEST_LINE:
        return read_line(stream, input, read_request_line);
    case STREAM_IN_HEADERS:
        return read_line(stream, input, read_header);
    case STREAM_IN_CHUNK_SIZE:
        return read_line(stream, input, read_chunk_size);
    case STREAM_IN_TRAILERS:
        return read_line(stream, input, read_trailer);
    case STREAM_IN_BODY:
    case STREAM_IN_CHUNK:
        if ((stream->remaining -= bytes_take(input, stream->remaining).size))
            return STREAM_WANTS_MORE;
        return stream->state == STREAM_IN_BODY ? end_request(stream)
                                               : enter(stream, STREAM_IN_CHUNK_SIZE);
    case STREAM_IN_RECORD_HEADER:
        return read_record_header(stream, input);
    case STREAM_IN_RECORD:
        return read_record(stream, input);
    case STREAM_IS_OPAQUE:
        break;
    }
    bytes_take(input, input->size);
    return STREAM_WANTS_MORE;
}

static bool is_in_head(const struct stream *stream)
{
    return stream->state == STREAM_IN_REQUEST_LINE || stream->state == STREAM_IN_HEADERS ||
           stream->state == STREAM_IN_RECORD_HEADER || stream->state == STREAM_IN_RECORD;
}

static void note_head(struct stream *stream, struct bytes part)
{
    for (size_t i = 0; i < part.size && stream->head_size + i < sizeof stream->lead; i++)
        stream->lead[stream->head_size + i] = part.data[i];
    stream->head_size += part.size;
}

enum stream_event stream_read(struct stream *stream, struct bytes *input)
{
    enum stream_event event = STREAM_WANTS_MORE;
    while (input->size && event == STREAM_WANTS_MORE) {
        struct bytes before = *input;
        event = read_some(stream, input);
        if (is_in_head(stream))
            note_head(stream, bytes_take(&before, before.size - input->size));
    }
    return event;
}

struct unfinished_head stream_unfinished_head(const struct stream *stream)
{
    /* All but the last byte of one makes a head likely, and the last makes it certain. */
    static const char *const leads[] = {"\x16\3",   "GET /",   "HEAD /",    "POST /",   "PUT /",
                                        "DELETE /", "PATCH /", "OPTIONS /", "CONNECT /"};
    if (!is_in_head(stream))
        return (struct unfinished_head){0};
    struct bytes lead = {stream->lead, MIN(stream->head_size, sizeof stream->lead)};
    for (size_t i = 0; i < COUNT_OF(leads); i++)
        if (memcmp(lead.data, leads[i], MIN(lead.size, strlen(leads[i]) - 1)) == 0)
            return (struct unfinished_head){stream->head_size, bytes_start_with(lead, leads[i])};
    while (lead.size && isupper((unsigned char)lead.data[0])) /* a rarer method */
        bytes_take(&lead, 1);
    return (struct unfinished_head){bytes_start_with(lead, " /") ? stream->head_size : 0};
}

void stream_free(struct stream *stream)
{
    free(stream->request);
    free(stream->server_name);
    free(stream->site);
    buffer_free(&stream->held);
    *stream = (struct stream){0};
}
