/* Reads what a client sends on a connection, in pieces of any size, and tells the protocol and each
 * site that is asked for. It holds one line, or one TLS greeting, at a time. */
#pragma once

#include "base/bytes.h"

#define STREAM_UNREADABLE "?" /* stands for a site that a server might read otherwise */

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
    char *site;        /* the latest that was named */
    int site_port;     /* 0 if none was named with it */
    bool is_tunnel;    /* the request is a CONNECT */

    enum stream_state state;
    struct buffer held;
    uint64_t remaining; /* of a body, a chunk or a record */
    unsigned header_length;
    bool is_chunked, expects_continue, is_in_host;

    /* The latest request's head, or the greeting. */
    char lead[16]; /* its first bytes */
    size_t head_size;
    bool head_names_site;
};

/* The last bytes that were read, if they begin a request's head or a greeting and do not end it. */
struct unfinished_head {
    size_t size;
    bool is_certain; /* or else they could be another protocol's, and await a reply */
};

/* Takes bytes off the input, up to the next event. */
enum stream_event stream_read(struct stream *stream, struct bytes *input);

struct unfinished_head stream_unfinished_head(const struct stream *stream);

void stream_free(struct stream *stream);
