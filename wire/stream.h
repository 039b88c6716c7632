/* Reads what a client sends on a connection, in pieces of any size, and tells the protocol and each
 * site that is asked for. It holds one line, or one TLS greeting, at a time. */
#pragma once

#include "base/bytes.h"

/* Recordings hold these values. */
enum protocol {
    PROTOCOL_TCP,
    PROTOCOL_UDP,
    PROTOCOL_DNS,
    PROTOCOL_HTTP,
    PROTOCOL_TLS,
    PROTOCOL_SSH,
    PROTOCOL_LIMIT,
};

extern const char *const protocol_names[PROTOCOL_LIMIT];

enum stream_state {
    STREAM_AT_START, /* of the connection, or of a request */
    STREAM_IN_REQUEST_LINE,
    STREAM_IN_HEADERS,
    STREAM_IN_BODY,
    STREAM_IN_CHUNK_SIZE,
    STREAM_IN_CHUNK,
    STREAM_IN_TRAILERS,
    STREAM_IN_RECORD_HEADER,
    STREAM_IN_RECORD,
    STREAM_IS_OPAQUE,
};

enum stream_event {
    STREAM_WANTS_MORE,
    STREAM_NAMES_SITE, /* see `site` */
    STREAM_AWAITS_CONTINUE,
    STREAM_ENDS_REQUEST,
};

/* Starts as all zeros. */
struct stream {
    enum protocol protocol;
    char *request;     /* the first request line, or the SSH banner */
    char *server_name; /* from the TLS greeting */
    char *site;        /* the latest that was named; "?" for one that cannot be read */
    int site_port;     /* 0 if none was named with it */
    bool is_tunnel;    /* the request is a CONNECT */

    enum stream_state state;
    struct buffer held;
    uint64_t remaining; /* of a body, a chunk or a record */
    unsigned header_length;
    bool is_chunked, expects_continue, is_in_host;
};

/* Takes bytes off the input, up to the next event. */
enum stream_event stream_read(struct stream *stream, struct bytes *input);

void stream_free(struct stream *stream);
