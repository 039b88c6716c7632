/* How the tracer starts shadow-gateway: `shadow-gateway ORIGIN [sinkhole] [keep] [capture]`, with
 * these descriptors. ORIGIN is the time from which records count. */
#pragma once

enum {
    GATEWAY_TRACER = 3, /* a channel */
    GATEWAY_INIT,       /* another */
    GATEWAY_RING,
    GATEWAY_DIRECTORY, /* where it may make a socket */
    GATEWAY_CAPTURE,
    GATEWAY_DESCRIPTORS,
};
